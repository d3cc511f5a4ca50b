// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-random.h"
#include "ns3/object.h"

#include <vector>

namespace ns3::cognitive
{

/// Generates the primary network's channel occupancy, slot by slot. Does not use the simulator.
///
/// Idealized: a channel's state changes only at slot boundaries.
class PrimaryActivity : public Object
{
  public:
    static TypeId GetTypeId();

    /// Starts an episode with `users` PUs, which own the channels as in PuChannelMap.
    void Start(uint32_t channels, uint32_t users, const Episode& episode = {});

    /// Advances by one slot. Returns 1 for each busy channel.
    const std::vector<uint8_t>& Next();

    /// Sets the stream of the next Start. Returns the number of streams used.
    int64_t AssignStreams(int64_t stream);

    /// Returns a copy with the current state, usually CopyObject<Subclass>(this), or null if the
    /// class does not support it. See ActivityProcess.
    virtual Ptr<PrimaryActivity> Clone() const
    {
        return nullptr;
    }

  protected:
    /// Resets all state. `random` is the episode's stream.
    virtual void DoStart(uint32_t channels,
                         uint32_t users,
                         const Episode& episode,
                         const Random& random) = 0;
    /// Updates `busy`, which holds the previous slot's states, for the slot with this index.
    virtual void DoNext(uint64_t slot, std::vector<uint8_t>& busy) = 0;

  private:
    friend class ActivityProcess;

    void Restart(uint32_t channels, uint32_t users, const Episode& episode, const Random& random);

    int64_t m_stream = Random::AllocateStream();
    uint64_t m_startCount = 0;
    uint64_t m_slot = 0;
    std::vector<uint8_t> m_busy;
};

/// Activity in which each PU turns all its channels on or off together, independently of the
/// others.
class OnOffActivity : public PrimaryActivity
{
  public:
    static TypeId GetTypeId();

  protected:
    struct User
    {
        Random random;
        bool on = false;
        uint32_t slotsOn = 0;
    };

    /// Sets `user.on` for this slot.
    virtual void Step(User& user, uint64_t slot) const = 0;

    void DoStart(uint32_t channels,
                 uint32_t users,
                 const Episode& episode,
                 const Random& random) override;

  private:
    void DoNext(uint64_t slot, std::vector<uint8_t>& busy) override;

    std::vector<User> m_users;
};

/// Each PU is a two-state Markov chain, from a stationary start.
class MarkovActivity : public OnOffActivity
{
  public:
    static TypeId GetTypeId();

    Ptr<PrimaryActivity> Clone() const override
    {
        return CopyObject<MarkovActivity>(this);
    }

  private:
    void Step(User& user, uint64_t slot) const override;

    double m_turnOn = 0;
    double m_turnOff = 0;
};

/// Each PU is on in exactly BusySlots of every Period slots, chosen uniformly.
class FixedBusySlotsActivity : public OnOffActivity
{
  public:
    static TypeId GetTypeId();

    Ptr<PrimaryActivity> Clone() const override
    {
        return CopyObject<FixedBusySlotsActivity>(this);
    }

  private:
    void DoStart(uint32_t channels,
                 uint32_t users,
                 const Episode& episode,
                 const Random& random) override;
    void Step(User& user, uint64_t slot) const override;

    uint32_t m_period = 0;
    uint32_t m_busySlots = 0;
};

} // namespace ns3::cognitive
