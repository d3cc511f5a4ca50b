# All tests under AddressSanitizer and UBSan, and those with threads under ThreadSanitizer.
source "$(dirname "$0")/../compat/common.sh"

build_with() {
  cmake -S "$root" -B "$work/$1" -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Sanitized \
    -DCMAKE_CXX_FLAGS="-O1 -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=$2 -fno-sanitize-recover=all"
  cmake --build "$work/$1" --parallel "$cores" --target "${@:3}" >/dev/null
  # The sanitizers' own dlopen ignores the program's search path.
  export LD_LIBRARY_PATH=$work/$1/lib
}

# LeakSanitizer can crash on the thread-local storage of a library that was loaded late. ns-3 never frees
# the event in which an error is thrown, nor LibTorch the reader of an archive that it refuses.
printf 'leak:%s\n' 'MakeEvent*SlicingController' libtorch_cpu >"$work/known-leaks"
export ASAN_OPTIONS=intercept_tls_get_addr=0 LSAN_OPTIONS=suppressions=$work/known-leaks:print_suppressions=0

build_with thread thread cognitive-rl-program core-tests
export TSAN_OPTIONS=halt_on_error=1
setarch -R "$work/thread/bin/core-tests" --gtest_brief=1 --gtest_filter='*Environments.*:ThreadPool.*'
run_threaded() {
  setarch -R "$work/thread/bin/cognitive-rl" "$@" --threads=3 --level=slot --checkpointSeconds=0 --quiet \
    --overwrite --out="$work/threads"
}
for scheduler in hsac htd3; do
  run_threaded swipt --scheduler=$scheduler --train=12 --eval=2 --references=false \
    --ns3::cognitive::HsacScheduler::ReplayCapacity=300
done
# The references of these runs are evaluated on threads too.
for scenario in {cell,access}" --train=5000" "slicing --train=500" "multicell --train=300 --layouts=1"; do
  for scheduler in learned ppo; do
    # shellcheck disable=SC2086
    run_threaded $scenario --scheduler=$scheduler --eval=20
  done
done

build_with address address,undefined,float-cast-overflow core-tests learn-tests agent-tests
ctest --test-dir "$work/address" --parallel "$cores" --output-on-failure "$@"
