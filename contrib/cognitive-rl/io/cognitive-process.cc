// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-process.h"

#include "ns3/cognitive-error.h"

#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <ranges>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

// Boost 1.86 moved this header-only API to v1/.
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/start_dir.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/start_dir.hpp>
namespace bp = boost::process;
#endif

namespace ns3::cognitive
{

namespace
{

using TempFile = std::unique_ptr<FILE, int (*)(FILE*)>;

TempFile
CreateTempFile(const std::string& text = "")
{
    TempFile file(std::tmpfile(), std::fclose);
    if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
        std::fseek(file.get(), 0, SEEK_SET) != 0)
    {
        throw std::system_error(errno, std::generic_category());
    }
    return file;
}

std::string
ReadDescriptor(int descriptor)
{
    std::string text(std::max<off_t>(0, lseek(descriptor, 0, SEEK_END)), '\0');
    text.resize(std::max<ssize_t>(0, pread(descriptor, text.data(), text.size(), 0)));
    return text;
}

/// Boost's search_path would add a link dependency on Boost.Filesystem.
std::string
FindExecutable(const std::string& name)
{
    if (name.contains('/'))
    {
        return name;
    }
    const char* path = std::getenv("PATH");
    for (const auto entry :
         std::views::split(std::string_view(path != nullptr ? path : "/bin:/usr/bin"), ':'))
    {
        const auto file = std::filesystem::path(std::string_view(entry)) / name;
        if (access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file))
        {
            return std::filesystem::absolute(file);
        }
    }
    throw Error("cannot run {}: not found in PATH", name);
}

} // namespace

ProcessResult
RunProcess(std::vector<std::string> arguments, const ProcessSettings& settings)
try
{
    // start_dir ignores a failed chdir.
    const std::string directory = settings.directory.empty() ? "." : settings.directory;
    if (!std::filesystem::is_directory(directory))
    {
        throw Error("cannot run {}: working directory {} does not exist", arguments[0], directory);
    }
    const TempFile input = CreateTempFile(settings.input);
    const TempFile output = CreateTempFile();
    const TempFile errors = CreateTempFile();
    const int errorFile = settings.errorFile < 0 ? fileno(errors.get()) : settings.errorFile;

    // Boost opens its error pipe without O_CLOEXEC. A child that another thread started meanwhile
    // would inherit it, and block this thread until it exits.
    static std::mutex launchMutex;
    std::unique_lock lock(launchMutex);
    bp::child child(bp::exe = FindExecutable(arguments[0]),
                    bp::args = std::vector(arguments.begin() + 1, arguments.end()),
                    bp::start_dir = directory,
                    bp::posix::fd.bind(STDIN_FILENO, fileno(input.get())),
                    bp::posix::fd.bind(STDOUT_FILENO, fileno(output.get())),
                    bp::posix::fd.bind(STDERR_FILENO, errorFile));
    lock.unlock();
    child.wait();

    const int status = child.native_exit_code();
    ProcessResult result{status == 0,
                         ReadDescriptor(fileno(output.get())),
                         ReadDescriptor(errorFile)};
    if (WIFSIGNALED(status))
    {
        result.errors += std::format("exited on signal {}", WTERMSIG(status));
    }
    return result;
}
catch (const std::system_error& error)
{
    throw Error("cannot run {}: {}", arguments[0], error.code().message());
}

uint32_t
CountUsableCores()
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

} // namespace ns3::cognitive
