# The module in an ns-3 source tree: tree.sh SUITE copy|link [without-libtorch]
source "$(dirname "$0")/common.sh"
suite=$1
tree=$work/ns-3-$suite

download() {
  local apt=$work/apt-$suite
  mkdir -p "$apt/lists/partial"
  cd "$apt"
  echo "deb-src $(mirror) $suite main" >sources.list
  local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o APT::Sandbox::User=root)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source --download-only ns3
  tar -xf ns3_*.orig.tar.*
  mv "$(dirname "$(find . -maxdepth 3 -type f -name ns3)")" "$tree"
  rm -rf "$apt"
}

[[ -d $tree ]] || (download)
cd "$tree"
rm -rf contrib/cognitive-rl
if [[ $2 == link ]]; then
  ln -s "$root/contrib/cognitive-rl" contrib/
else
  cp -rp "$root/contrib/cognitive-rl" contrib/
fi
learners=$([[ ${3:-} == without-libtorch ]] && echo OFF || echo ON)
cat >scratch/unrelated.cc <<'EOF'
#include "ns3/core-module.h"
int main() { ns3::Simulator::Run(); ns3::Simulator::Destroy(); }
EOF

# Only the modules that ours needs, which takes a third of the time, and csma, without which the test
# runner of ns-3.37 does not link. Symbols would only slow it down.
# ns-3's own sources have warnings under GCC 16, so only those in the module's files are errors.
./ns3 configure -d debug -G Ninja --enable-asserts --disable-werror --enable-examples --enable-tests \
  --enable-modules="cognitive-rl;csma" --filter-module-examples-and-tests=cognitive-rl -- \
  -DCMAKE_CXX_FLAGS_DEBUG="-O0 -Wno-template-id-cdtor" \
  -DCMAKE_DISABLE_FIND_PACKAGE_Torch="$([[ $learners == ON ]] && echo OFF || echo ON)" |
  tee configure.log | grep cognitive-rl:
cmake --build cmake-cache -j "$cores" | tee build.log # ./ns3 build leaves a core idle.
if grep -E 'cognitive-rl/[^ ]*: warning:' build.log; then
  fail "the module has warnings in the tree"
fi
./test.py --no-build --suite=cognitive-rl

./ns3 run --no-build unrelated
if ldd "$(find build/scratch -type f -name '*unrelated*')" | grep -i torch; then
  fail "an unrelated program links LibTorch"
fi

out=$work/out
rm -rf "$out"
mkdir "$out"
in_tree() { ./ns3 run --no-build --cwd "$out" "$*"; }
# Versions of ns-3 differ in the last bits of a double.
rounded() { awk -F, '{ for (i = 1; i <= NF; ++i) printf "%.9g ", $i; print "" }' "$1"; }
for example in scenario-script moving-users jammer tcp-over-the-cell swipt-script queue-probe \
  "cell-script --seconds=0.5" cell-moving-users point-to-point-flowmon "own-scheduler --eval=100"; do
  in_tree "cognitive-$example" >/dev/null
done
for scenario in "slicing --scheduler=m-lwdf" "cell --scheduler=heuristic"; do
  in_tree "cognitive-rl-$scenario --eval=300 --references=false --pcap --quiet --overwrite --out=tree"
  # shellcheck disable=SC2086
  "$program" $scenario --eval=300 --references=false --quiet --overwrite --out="$out/local"
  cmp <(rounded "$out/tree/flows.csv") <(rounded "$out/local/flows.csv") || fail "$scenario differs in the tree"
done
if [[ $learners == ON ]]; then
  for learning in "rl-program cell" own-reward own-features; do
    in_tree "cognitive-$learning --train=300 --eval=50 --quiet --overwrite --out=learnt"
  done
else
  grep -q 'learners are off' configure.log || fail "configure does not say that the learners are off"
fi
echo "ns-$(cat VERSION) passed"
