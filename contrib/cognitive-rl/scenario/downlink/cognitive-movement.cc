// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-movement.h"

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-ns2-file.h"
#include "ns3/cognitive-trace-split.h"

#include <algorithm>

namespace ns3::cognitive
{

Movement::Movement(const std::string& path, const Layout& layout)
{
    const auto sus = static_cast<uint32_t>(layout.sus.size());
    std::vector<Ns2Command> commands = ReadNs2Mobility(path);
    const uint32_t maxNode = std::ranges::max(commands, {}, &Ns2Command::node).node;
    if (const size_t users = sus + layout.pus.size(); maxNode >= users)
    {
        throw Error("{}: the trace has {} nodes (ids 0 to {}), but the cell has {} SUs and {} PUs; "
                    "add {} users with --embb, --urllc and --pus, or in the --layout file",
                    path,
                    maxNode + 1,
                    maxNode,
                    sus,
                    layout.pus.size(),
                    maxNode + 1 - users);
    }
    std::ranges::stable_sort(commands, {}, &Ns2Command::seconds);
    for (const Ns2Command& command : commands)
    {
        while (m_paths.size() <= command.node)
        {
            const size_t user = m_paths.size();
            m_paths.push_back(
                {{0, (user < sus ? layout.sus[user] : layout.pus[user - sus]).position}});
        }
        // A command ends the current segment.
        Path& waypoints = m_paths[command.node];
        m_lengthS = std::max(0.0, command.seconds);
        const Vector origin = InterpolatePosition(waypoints, m_lengthS);
        if (waypoints.back().seconds > m_lengthS)
        {
            waypoints.pop_back();
        }
        waypoints.push_back({m_lengthS, origin});
        const Vector destination(command.x.value_or(origin.x),
                                 command.y.value_or(origin.y),
                                 command.z.value_or(origin.z));
        if (command.speed > 0)
        {
            waypoints.push_back(
                {m_lengthS + CalculateDistance(origin, destination) / command.speed, destination});
        }
    }
    constexpr uint64_t STEPS = 1'000'000;
    m_splitS = m_lengthS * static_cast<double>(TraceSplit(STEPS).evaluation.first) / STEPS;
}

Vector
Movement::InterpolatePosition(const Path& path, double seconds)
{
    const auto next = std::ranges::upper_bound(path, seconds, {}, &Waypoint::seconds);
    const Waypoint& last = *(next - 1);
    if (next == path.end())
    {
        return last.position;
    }
    const double ratio = (seconds - last.seconds) / (next->seconds - last.seconds);
    const Vector segment = next->position - last.position;
    return last.position + Vector(ratio * segment.x, ratio * segment.y, ratio * segment.z);
}

void
Movement::ForEachUser(double traceS,
                      const std::function<void(uint32_t, const Vector&)>& onUser) const
{
    for (uint32_t user = 0; user < m_paths.size(); ++user)
    {
        onUser(user, InterpolatePosition(m_paths[user], traceS));
    }
}

double
Movement::GetTraceSeconds(const Episode& episode, Random random, double seconds) const
{
    const double trainingS = m_splitS > 0 ? m_splitS : m_lengthS;
    return episode.IsTraining() && trainingS > 0
               ? std::fmod(random.Uniform() * trainingS + seconds, trainingS)
               : m_splitS + seconds;
}

void
Movement::Describe(const Layout& layout, std::vector<std::string>& notes) const
{
    notes.push_back(m_splitS > 0
                        ? std::format("Training uses the mobility trace's first {:g} s of {:g}, "
                                      "and the evaluation starts there.",
                                      m_splitS,
                                      m_lengthS)
                        : "Training and evaluation both use the mobility trace from its start.");
    constexpr double REMOTE_M = 1000;
    size_t remoteNodes = 0;
    double maxDistanceM = 0;
    for (const Path& path : m_paths)
    {
        double distanceM = 0;
        // A path with one waypoint has no commands. A waypoint is overridden by a simultaneous one.
        for (size_t i = 1; i < path.size(); ++i)
        {
            const Vector position = InterpolatePosition(path, path[i].seconds);
            distanceM = std::max(distanceM,
                                 std::min(CalculateDistance(position, layout.pbs),
                                          CalculateDistance(position, layout.cbs)));
        }
        remoteNodes += distanceM > REMOTE_M ? 1 : 0;
        maxDistanceM = std::max(maxDistanceM, distanceM);
    }
    if (remoteNodes > 0)
    {
        notes.push_back(
            std::format("{} of the mobility trace's {} nodes are more than 1 km from both stations "
                        "at some time, up to {:.1f} km. The PBS is at ({:g}, {:g}) m and the CBS "
                        "at ({:g}, {:g}) m; --layout places them in the trace's coordinates.",
                        remoteNodes,
                        m_paths.size(),
                        maxDistanceM / 1e3,
                        layout.pbs.x,
                        layout.pbs.y,
                        layout.cbs.x,
                        layout.cbs.y));
    }
}

} // namespace ns3::cognitive
