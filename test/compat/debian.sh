# In a minimal Debian 12: the .deb with only its dependencies, and then the README's two commands. Needs root.
source "$(dirname "$0")/common.sh"
system=$work/debian
rm -rf --one-file-system "$system" "$work/deb"
cpack --config "$build/CPackConfig.cmake" -B "$work/deb" >/dev/null
debootstrap --variant=minbase bookworm "$system" "$(mirror)" >/dev/null
# The mounts end with the command.
inside() {
  unshare --mount sh -c 'mount -t proc proc "$0/proc" &&
    exec chroot "$0" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin bash -ec "$1"' "$system" "$1"
}

cp "$work"/deb/*.deb "$system/root/"
inside 'cd; apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends ./*.deb >/dev/null
  cognitive-rl demo --quiet --out=installed; test -f installed/cell/report.html
  apt-get purge -y -qq --autoremove cognitive-rl >/dev/null'

# Debian 12 has neither GCC 16 nor CMake 4.4. The chroot gets a copy of the host's, at the same paths.
compiler=$(realpath "$(g++ -v 2>&1 | sed -n 's/^COLLECT_GCC=//p' | xargs which)")
cmake=$(realpath "$(type -P cmake)")
for prefix in "${compiler%/bin/*}" "${cmake%/bin/*}"; do
  [[ $prefix != /usr ]] || { echo "skipped: the host's toolchain is in /usr, and cannot be copied" && exit 77; }
  cp -a --parents "$prefix" "$system"
done
for tool in cc c++ gcc g++; do cp -L "$(type -P $tool)" "$system/usr/local/bin/"; done
ln -s "${cmake%/*}"/{cmake,ctest} "$system/usr/local/bin/"
dirname "$(realpath "$(g++ -print-file-name=libstdc++.so.6)")" >"$system/etc/ld.so.conf.d/0-gcc.conf"
inside ldconfig

mkdir "$system/root/cognitive-rl"
git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - -c | tar -C "$system/root/cognitive-rl" -x
inside 'apt-get install -y -qq --no-install-recommends libc6-dev >/dev/null; cd ~/cognitive-rl; ./run demo; ./run test'
rm -rf --one-file-system "$system"
