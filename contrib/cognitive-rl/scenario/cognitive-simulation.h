// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-error.h"
#include "ns3/cognitive-scheduler.h"

#include <functional>
#include <memory>
#include <optional>

namespace ns3::cognitive
{

struct Evaluation;

enum class Level
{
    SLOT,   ///< Plain values, without the Simulator.
    PACKET, ///< NetDevices under IP.
};

/// The files that a packet-level run writes.
struct PacketFiles
{
    std::string directory; ///< Receives FlowMonitor's XML; empty for no files.
    bool pcap = false;
};

/// The part of a scenario's setup that does not depend on its model.
struct ScenarioSetup
{
    int64_t stream = 0; ///< All streams are derived from this one.
    /// Empty for RngSeed and RngRun at the time when an environment or a helper is constructed.
    std::optional<Seed> seed;
    std::vector<std::string> notes; ///< Messages about the input files, for the report.

    /// `seed`, or else the current global one.
    Seed GetSeed() const
    {
        return seed ? *seed : Seed::GetGlobal();
    }

    /// The generator of one purpose, for one episode index and entity.
    Random GetRandom(Purpose purpose, int64_t episode = 0, uint64_t entity = 0) const
    {
        return GetSeed().GetStream(DeriveStream(stream, purpose, episode, entity));
    }
};

/// A training or an evaluation.
struct RunConfig
{
    Level level = Level::SLOT;
    uint64_t stepCount = 0; ///< Episodes, or slots in a scenario that is not episodic.
    bool queues = false;    ///< Whether the slot level runs the packet level's queues.
    PacketFiles files{};
    const LearningScheduler* learner = nullptr; ///< Null in an evaluation.
    uint64_t firstStep = 0;                     ///< Above 0 in a resumed training.
    /// Creates the scheduler of each further cell. Without it they run max-weight.
    std::function<Ptr<CellScheduler>()> createPeer{};
};

/// One run of a scenario at one level: Reset for each episode, then Observe and Step for each slot.
class Simulation
{
  public:
    virtual ~Simulation() = default;

    virtual void Reset(const Episode& episode) = 0;

    /// Starts the next slot. The result is valid until the next call.
    virtual const Observation& Observe() = 0;

    /// Enforces the constraints on `decision`, and runs to the end of the slot.
    virtual const Outcome& Step(const Decision& decision) = 0;

    /// Called after the run's last slot, to write files.
    virtual void Finish()
    {
    }

    /// Sets the metrics, and optionally the details, from all slots so far.
    virtual void Evaluate(Evaluation& evaluation) = 0;

    /// @return A copy that shares no mutable state with this one.
    virtual std::unique_ptr<Simulation> Clone() const
    {
        throw Error("this environment cannot be copied: its Simulation does not override Clone");
    }
};

} // namespace ns3::cognitive
