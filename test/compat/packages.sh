# cmake --install, find_package and FetchContent, all outside the checkout.
source "$(dirname "$0")/common.sh"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
cd "$outside"

cmake --install "$build" --prefix "$outside/prefix" >/dev/null
if ldd prefix/bin/cognitive-rl prefix/lib*/*.so | grep -F "$root"; then
  fail "the installed files still need the checkout"
fi
prefix/bin/cognitive-rl demo --quiet --out=demo
[[ -f demo/cell/report.html ]] || fail "the installed demo left no report"

# The two projects are the ones that the manual shows, with the working tree as the repository.
git init -q repository
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - -c | tar -C repository -x
git -C repository add -A
git -C repository -c user.name=compat -c user.email=compat@localhost commit -q -m "The working tree"
for way in 1 2; do
  mkdir "project$way"
  awk -v expected=$way '/^```/ { inside = /cmake/ && ++seen == expected; next } inside' "$root/doc/installing.md" |
    sed "s|file:///path/to/cognitive-rl|file://$outside/repository|" >"project$way/CMakeLists.txt"
  cp "$root/examples/train-then-simulate.cc" "project$way/scenario.cc"
  cmake -S "project$way" -B "project$way/build" -G Ninja -DCMAKE_PREFIX_PATH="$outside/prefix" --log-level=WARNING
  cmake --build "project$way/build" --parallel "$cores" --target scenario >/dev/null
  "project$way/build/scenario" | grep QoE
done
