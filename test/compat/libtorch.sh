# conda-forge's LibTorch, found as on a machine whose apt has none.
source "$(dirname "$0")/common.sh"
checkout=$work/libtorch
mkdir -p "$checkout" "$work/no-torch"
# Links, so that ./run makes a separate build directory for the same sources.
for entry in CMakeLists.txt CHANGELOG.md LICENSE README.md contrib doc examples python test; do
  ln -sfn "$root/$entry" "$checkout/"
done
cp "$root/run" "$checkout/"
for tool in dpkg-query apt-cache; do
  printf '#!/bin/sh\ncase "$*" in *libtorch-dev*|*libdnnl-dev*) exit 1;; esac\nexec %s "$@"\n' "$(type -P $tool)" >"$work/no-torch/$tool"
  chmod +x "$work/no-torch/$tool"
done
export PATH=$work/no-torch:$PATH
"$checkout/run" test

cd "$work"
newer=$checkout/build/bin/cognitive-rl
run() { "$1" "$2" --level=slot --eval=200 --references=false --quiet --overwrite "${@:3}"; }
exchange() {
  run "$1" "$3" --train=500 --out=saved
  run "$2" "$3" --policy=saved/policy.pt --out=loaded
  python3 -c "import sys; sys.exit(abs($(result saved "$4") / $(result loaded "$4") - 1) > 0.01)" ||
    fail "a $3 policy of $1 does not act the same in $2"
}
for scenario in "slicing objective" "swipt reward"; do
  # shellcheck disable=SC2086
  exchange "$program" "$newer" $scenario && exchange "$newer" "$program" $scenario
done
grep '"learning"' saved/summary.json | grep 'LibTorch 2' || fail "the newer LibTorch was not the one used"

# learn/ without oneDNN.
cmake -S "$root" -B plain -G Ninja -DCOGNITIVE_ONEDNN=OFF --log-level=WARNING
cmake --build plain --parallel "$cores" --target learn-tests
plain/bin/learn-tests --gtest_brief=1

mkdir -p old-abi
printf 'set(Torch_VERSION 2.0)\nset(TORCH_CXX_FLAGS -D_GLIBCXX_USE_CXX11_ABI=0)\n' >old-abi/TorchConfig.cmake
if cmake -S "$root" -B old-abi/build -DTorch_DIR="$work/old-abi" >old-abi/log 2>&1; then
  fail "an old-ABI LibTorch was accepted"
fi
tr -s ' \n' ' ' <old-abi/log | grep -o 'has the old C++ ABI'
