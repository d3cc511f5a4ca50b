// SPDX-License-Identifier: GPL-2.0-only

#include "support/files.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-forked-task.h"

#include <csignal>

namespace support
{

using ns3::cognitive::Error;
using ns3::cognitive::ForkedTask;

TEST(ForkedTask, ReturnsTheResultTheExceptionOrTheSignal)
{
    std::string text(300000, 'x');
    const ForkedTask succeeding([&] { return text; });
    const ForkedTask throwing([] -> std::string { throw Error("no result"); });
    const ForkedTask killed([] { return std::to_string(raise(SIGKILL)); });
    text[0] = 'y';
    EXPECT_TRUE(succeeding.Run() == std::string(300000, 'x'));
    EXPECT_EQ(GetErrorMessage([&] { throwing.Run(); }), "no result");
    EXPECT_EQ(GetErrorMessage([&] { killed.Run(); }), "the child process exited on signal 9");
}

} // namespace support
