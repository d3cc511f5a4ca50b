// SPDX-License-Identifier: GPL-2.0-only

#include "app/program.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-slurm-job.h"

#include <array>
#include <filesystem>

namespace support
{
namespace
{

using ns3::cognitive::SbatchOptions;
using testing::AllOf;
using testing::HasSubstr;

/// Follows sbatch(1): later options win, --wait returns the tasks' highest status, and an index
/// must be below MaxArraySize. MOCK_TIMEOUT_TASK names a task that hits its time limit.
constexpr const char* MOCK_SBATCH = R"sh(#!/bin/sh
echo "$*" >>sbatch.calls
reply='Submitted batch job 70' last=0
while :; do
  case $1 in
  --array=*) last=${1#*0-}; last=${last%\%*};;
  --output=*) pattern=${1#*=};;
  --parsable) reply='70;cluster';;
  --quiet | -Q) reply=;;
  --partition=none) echo 'sbatch: error: invalid partition specified: none' >&2; exit 1;;
  --test-only) echo 'sbatch: Job 70 to start at 2030-01-01T00:00:00' >&2; exit 0;;
  -*) ;;
  *) break;;
  esac
  shift
done
if [ "$last" -gt 0 ] && [ "$last" -ge "${MOCK_MAX_ARRAY_SIZE:-1001}" ]; then
  echo 'sbatch: error: Batch job submission failed: Invalid job array specification' >&2; exit 1
fi
[ -z "$reply" ] || echo "$reply"
highest=0
for task in $(seq 0 "$last"); do
  log=$(echo "$pattern" | sed "s/%%/\n/g; s/%a/$task/g; s/\n/%/g")
  if [ "$task" = "$MOCK_TIMEOUT_TASK" ]; then
    echo "${MOCK_MESSAGE-slurmstepd: error: *** JOB 71 ON n1 CANCELLED AT 2030-01-01T00:01:00 DUE TO TIME LIMIT ***}" >"$log"
    printf 'JobId=71 ArrayJobId=70 ArrayTaskId=%s JobName=x\n   JobState=TIMEOUT Reason=TimeLimit\n   StdErr=%s\n\n' "$task" "$log" >job.records
    status=1
  else
    SLURM_ARRAY_TASK_ID=$task sh "$@" >"$log" 2>&1
    status=$?
  fi
  echo $status >>task.statuses
  [ $status -le $highest ] || highest=$status
done
exit $highest
)sh";

constexpr const char* MOCK_SCONTROL = R"sh(#!/bin/sh
[ -z "$MOCK_SCONTROL_FAILS" ] || exit 1
[ "$2" != job ] || exec cat job.records
echo "MaxArraySize            = ${MOCK_MAX_ARRAY_SIZE:-1001}"
echo "SchedulerParameters     = ${MOCK_SCHEDULER_PARAMETERS:-(null)}"
)sh";

/// A plain script that fails with --value=bad.
constexpr const char* MOCK_SIMULATION = R"sh(#!/bin/sh
case $* in *--value=bad*) echo 'error: invalid value' >&2; exit 1;; esac
for option; do
  case $option in --RngRun=*) echo "reward=${option#*=}";; esac
done
)sh";

class SlurmSweep : public Program
{
  protected:
    void SetUp() override
    {
        for (const auto& [name, script] : {std::pair("sbatch", MOCK_SBATCH),
                                           std::pair("scontrol", MOCK_SCONTROL),
                                           std::pair("simulation", MOCK_SIMULATION)})
        {
            m_directory.Write(name, script);
            std::filesystem::permissions(m_directory / name, std::filesystem::perms::owner_all);
        }
    }

    /// Runs a sweep with the mocks first in PATH, and with the variables in `environment`.
    CommandResult RunSweep(const std::string& options, const std::string& environment = "") const
    {
        return RunCommand("cd '" + m_directory / "" + "' && PATH=\"$PWD:$PATH\" " + environment +
                          " '" PROGRAM_DIR "/cognitive-rl' sweep --program=simulation --quiet " +
                          options + " 2>&1");
    }

    std::string ReadLastSbatchCall() const
    {
        const std::string calls = Read("sbatch.calls");
        return calls.substr(calls.rfind("--wait"));
    }
};

TEST(SbatchOptionParser, CountsArrayIndicesInEveryOptionForm)
{
    for (const char* text : {"--array=0-15:4%2", "--array 1,3,6-7%2", "-a1-4%2", "-a 0-3%2"})
    {
        const SbatchOptions options = SbatchOptions::Parse(std::string(text) + " -t 5 -Q");
        EXPECT_EQ(options.maxTaskCount, 4U) << text;
        EXPECT_EQ(options.maxRunningTaskCount, 2U) << text;
        EXPECT_THAT(options.forwarded, testing::ElementsAre("-t", "5"));
    }
    EXPECT_EQ(SbatchOptions::Parse("-M east").cluster, "east");
    for (const char* text : {"--array", "--array=5-1", "--array=0-9:0", "--array=1,", "-a0-3%x"})
    {
        EXPECT_THROW(SbatchOptions::Parse(text), ns3::cognitive::Error) << text;
    }
}

TEST_F(SlurmSweep, RespectsArrayLimitsAndMatchesALocalSweep)
{
    ASSERT_EQ(RunSweep("--seeds=5 --out=local").status, 0);
    ASSERT_THAT(Read("local/results.csv"), HasSubstr("\n5,ok,5"));
    for (const auto& [environment, sbatch, expected] : std::vector<std::array<std::string, 3>>{
             {"MOCK_SCONTROL_FAILS=1", "--array=%2", " --array=0-4%2 "},
             {"MOCK_MAX_ARRAY_SIZE=3", "--array=0-99%2", " --array=0-2%2 "},
             {"MOCK_SCHEDULER_PARAMETERS=defer,max_array_tasks=2", "-Q", " --array=0-1 "},
             {"SBATCH_ARRAY_INX=0-3%1", "--parsable", " --array=0-3%1 "},
             {"MOCK_MAX_ARRAY_SIZE=0", "--time=5", " --time=5 /"}})
    {
        const CommandResult result =
            RunSweep("--seeds=5 --slurm --overwrite --out='on %a' --sbatch=" + sbatch, environment);
        ASSERT_EQ(result.status, 0) << result.output;
        EXPECT_THAT(ReadLastSbatchCall(), HasSubstr(expected));
        EXPECT_EQ(Read("on %a/results.csv"), Read("local/results.csv"));
    }
}

TEST_F(SlurmSweep, ReportsATimeoutAndResubmitsOnlyThatRun)
{
    const std::string options = "--seeds=3 --slurm --out=sweep ";
    const CommandResult result = RunSweep(options + "'--sbatch=--parsable --quiet'",
                                          "MOCK_TIMEOUT_TASK=1 MOCK_SCONTROL_FAILS=1");
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(CountLines(result.output), 1);
    const auto namesTimeout = AllOf(HasSubstr("runs/seed2"),
                                    HasSubstr("task 70_1 hit its time limit (timeout)"),
                                    HasSubstr("/sweep/slurm/1/1.log"));
    EXPECT_THAT(result.output, namesTimeout);
    EXPECT_THAT(Read("sweep/report.html"), namesTimeout);

    // Without slurmstepd's message and with the user's log path, scontrol provides both.
    EXPECT_THAT(
        RunSweep(options + "--sbatch=--output=own-%a.txt", "MOCK_TIMEOUT_TASK=0 MOCK_MESSAGE=")
            .output,
        AllOf(HasSubstr("(timeout)"), HasSubstr("see own-0.txt")));
    EXPECT_THAT(ReadLastSbatchCall(), HasSubstr(" --array=0-0 "));

    EXPECT_EQ(RunSweep(options).status, 0);
    EXPECT_EQ(RunSweep(options).status, 0);
    EXPECT_EQ(CountLines(Read("sbatch.calls")), 3);
}

TEST_F(SlurmSweep, ATaskContinuesAfterAFailedRunAndExitsWithAnError)
{
    const CommandResult result =
        RunSweep("--seeds=1 --value=bad,1,2 --slurm --sbatch=--array=0-1 --out=sweep");
    EXPECT_THAT(result.output,
                AllOf(HasSubstr("1 of 3 runs failed"),
                      HasSubstr("invalid value; see "),
                      HasSubstr("slurm/1/0.log")));
    EXPECT_EQ(Read("task.statuses"), "1\n0\n");
}

TEST_F(SlurmSweep, ReportsAJobThatWasNotSubmitted)
{
    for (const auto& [sbatch, expected] :
         {std::pair("--partition=none", "submitted no job: sbatch: error: invalid partition"),
          std::pair("--test-only", "submitted no job: sbatch: Job 70 to start"),
          std::pair("--array=x", "--array=x: expected indices")})
    {
        const CommandResult result =
            RunSweep(std::string("--seeds=1 --slurm --out=sweep --sbatch=") + sbatch);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.output, HasSubstr(expected));
    }
}

} // namespace
} // namespace support
