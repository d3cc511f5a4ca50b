// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-forked-task.h"

#include "ns3/cognitive-error.h"

#include <array>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ns3::cognitive
{

namespace
{

// The last byte of the child's message.
constexpr char TASK_SUCCEEDED = 'S';
constexpr char TASK_FAILED = 'F';

[[noreturn]] void
RunForkedChild(int socket, const std::function<std::string()>& function)
{
    // Other descriptors, such as the lock on a result directory, must not outlast the parent.
    constexpr int OWN_DESCRIPTOR = STDERR_FILENO + 1;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(socket, OWN_DESCRIPTOR);
    closefrom(OWN_DESCRIPTOR + 1);
    if (char start = 0; TEMP_FAILURE_RETRY(read(OWN_DESCRIPTOR, &start, 1)) != 1)
    {
        _exit(1);
    }
    std::string message;
    try
    {
        message = function() + TASK_SUCCEEDED;
    }
    catch (const std::exception& error)
    {
        message = std::string(error.what()) + TASK_FAILED;
    }
    for (std::string_view rest = message; !rest.empty();)
    {
        const ssize_t size = TEMP_FAILURE_RETRY(write(OWN_DESCRIPTOR, rest.data(), rest.size()));
        if (size < 0)
        {
            _exit(1);
        }
        rest.remove_prefix(size);
    }
    // The parent's destructors and buffered output are not the child's.
    _exit(0);
}

} // namespace

ForkedTask::ForkedTask(const std::function<std::string()>& function)
{
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
    {
        throw Error("cannot create a socket pair: {}", std::strerror(errno));
    }
    m_socket = sockets[0];
    m_child = fork();
    const int forkError = errno;
    if (m_child == 0)
    {
        RunForkedChild(sockets[1], function);
    }
    close(sockets[1]);
    if (m_child < 0)
    {
        close(m_socket);
        throw Error("cannot create a process: {}", std::strerror(forkError));
    }
}

ForkedTask::~ForkedTask()
{
    Cancel();
    TEMP_FAILURE_RETRY(waitpid(m_child, nullptr, 0));
    close(m_socket);
}

void
ForkedTask::Cancel() const
{
    // Only the destructor reaps the child, so no other process can have its id.
    kill(m_child, SIGKILL);
}

std::string
ForkedTask::Run() const
{
    send(m_socket, "", 1, MSG_NOSIGNAL);
    std::string message;
    std::array<char, 65536> buffer{};
    for (ssize_t size = 0;
         (size = TEMP_FAILURE_RETRY(read(m_socket, buffer.data(), buffer.size()))) > 0;)
    {
        message.append(buffer.data(), size);
    }
    siginfo_t status{};
    TEMP_FAILURE_RETRY(waitid(P_PID, m_child, &status, WEXITED | WNOWAIT));
    if (status.si_status != 0 || message.empty())
    {
        throw Error("the child process exited {} {}",
                    status.si_code == CLD_EXITED ? "with status" : "on signal",
                    status.si_status);
    }
    const bool hasFailed = message.back() == TASK_FAILED;
    message.pop_back();
    if (hasFailed)
    {
        throw Error("{}", message);
    }
    return message;
}

} // namespace ns3::cognitive
