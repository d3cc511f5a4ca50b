# Runs libFuzzer for FUZZ_SECONDS (default 600) on each parser, or on those named.
source "$(dirname "$0")/../compat/common.sh"
mkdir -p "$work/fuzz"
cd "$work/fuzz"

# The parsers are compiled again with coverage, and override the library's copies.
for name in text-file csv-separator csv-reader csv-column occupancy-file occupancy-input spectrum-capture \
  layout-file request-times request-trace harvest-trace ns2-file movement config-store attribute-text xml-file \
  flowmon-file; do
  echo "#include \"$(find "$root/contrib" -name "cognitive-$name.cc")\""
done >parsers.cc
echo "#include \"$root/test/harden/parsers-fuzz.cc\"" >>parsers.cc
# shellcheck disable=SC2046
clang++-22 -std=c++23 $(get_libstdcxx_flags) -Wl,-rpath,"$(dirname "$(g++ -print-file-name=libstdc++.so.6)")" \
  -L"$(dirname "$(g++ -print-file-name=libstdc++.so.6)")" -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I"$build/include" parsers.cc -L"$build/lib" -Wl,-rpath,"$build/lib" -lcognitive-rl -lcsv -larchive -lns3-core -lns3-network -o fuzzer

sample() { mkdir -p "$1/corpus" && printf '%b' "$2" >"$1/corpus/$(cksum <<<"$2" | cut -d' ' -f1)"; }
sample occupancy 'Roof\ntime;a;b\n0,1;0;1\n0,2;1;"0"\n'
sample occupancy 'd, 1:00, 100, 120, 10.00, 4, -20.00, -inf\nd, 1:00, 120, 140, 10.00, 4, -50.00, -50.00\nd, 1:01, 100, 120, 10.00, 4, nan, -5'
sample occupancy 'slot,channel,busy\n0,0,1\n0,1,0\n1,0,0\n1,1,1\n'
sample occupancy 'd, 1:00, 0, 9, 0.03, 4, -nan(ind), -5.00\n2 total sweeps completed, 1.00 sweeps/second\n'
sample layout 'role x (m) y_km z\npbs 0 0 25\ncbs 9 0\nembb 5 0.1 1.5\n'
sample layout 'role,x,y,deadline_ms\npbs,0,0\ncbs,9,0\nurllc,1.5,2,4\npu,3,4\nembb,5,6\niot-tx,1,1\niot-rx,2,2\n'
sample requests 'Log\ntime,object\n1,a\n2,"b"\n3,4.2E+1\n'
sample requests 'date,url\n2024-03-01T00:10:00Z,a\n2024-02-29 23:59:59.5+02:00,b\n'
sample requests 'date,time,key\n31/01/2024,10:00,a\n1 Feb 2024,11:00,b\n'
sample requests-by-number '1::a::1500000020\n2::"b"::1500000010\n'
sample requests-by-number '#log\nh "GET \\"a\\"" 200\nh "b" -\n'
sample irradiance 'Site,3\nt GHI (W/m^2)\n1 -2\n2 800\n'
sample harvest 'power_mW\n7,5\n1,25\n'
sample harvest '\xff\xfe1\x00\n\x00'
for compressor in gzip bzip2 xz zstd; do
  if command -v "$compressor" >/dev/null; then
    printf 'power_mW\n1\n2\n' | "$compressor" >"harvest/corpus/$compressor"
  fi
done
sample harvest 'time;Power (dBm)\r\n1;-1,5\r\n2;3\r\n'
sample movement '$node_(0) set X_ 1\n$ns_ at 0.5 "$node_(0) setdest 4 6 1"\n$ns_ at 1 "$node_(0) set Y_ 2"\n'
sample config '<ns3><default name="ns3::cognitive::SlicingScenario::Pus" value="2"/><global name="RngRun" value="3"/></ns3>'
sample config 'default ns3::Other::Size "1"\nvalue /NodeList/0/Id "0"\n'
"$program" slicing --scheduler=random --embb=1 --urllc=0 --eval=20 --references=false --quiet --overwrite --out=run
mkdir -p flowmon/corpus
cp run/flowmon.xml flowmon/corpus/
split -l 5 run/config-store.txt config/corpus/

(($#)) || set -- occupancy layout requests requests-by-number harvest irradiance movement config flowmon
printf '%s\n' "$@" | xargs -P "$cores" -I{} sh -c \
  'cd {} && PARSER={} ../fuzzer -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus'
