// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-turn.h"
#include "ns3/object.h"

#include <string>

namespace ns3::cognitive
{

/// Extracts `learned`'s inputs for one user and channel. A subclass needs a TypeId, GetNames and
/// Extract.
class Features : public Object
{
  public:
    static TypeId GetTypeId();

    /// Returns one name per feature. A policy loads only with the names that it was saved with.
    virtual std::vector<std::string> GetNames() const = 0;

    /// Called once per turn before Extract, for computations common to all channels.
    virtual void StartTurn(const Turn& /*turn*/)
    {
    }

    /// Appends the features of granting the free `channel` to the turn's user. Scale them to about
    /// [-1, 1].
    virtual void Extract(const Turn& turn, uint32_t channel, std::vector<float>& values) = 0;
};

/// The user's link and queue, the remaining resources, and statistics of the remaining users. The
/// number of features is independent of the cell's size.
class DefaultFeatures : public Features
{
  public:
    static TypeId GetTypeId();

    std::vector<std::string> GetNames() const override;
    void StartTurn(const Turn& turn) override;
    void Extract(const Turn& turn, uint32_t channel, std::vector<float>& values) override;

  private:
    /// A user's linear SINRs with the whole power budget.
    struct UserSinrs
    {
        float idle;     ///< On its best channel.
        float busy;     ///< On its best busy channel, within the interference limit (C3).
        float required; ///< To meet its QoS requirement.
    };

    void ComputeUserSinrs(const Turn& turn);
    void AppendContentionFeatures(const Turn& turn,
                                  uint32_t channel,
                                  std::vector<float>& values) const;
    void AppendUserFeatures(const Turn& turn);
    void AppendRemainingUserFeatures(const Turn& turn, size_t freeIdle);

    std::vector<UserSinrs> m_userSinrs; ///< In the turn's order.
    std::vector<float> m_margins;    ///< Per channel and order index: maximum over required SINR.
    std::vector<size_t> m_remaining; ///< Order indices of remaining users, by descending SINR.
    size_t m_freeIdle = 0;
    std::vector<float> m_commonFeatures;
};

/// Returns the linear SINR that a user requires in this slot: for its threshold rate or, with
/// queues, to deliver its head-of-line packet in time.
double ComputeRequiredSinr(const Observation& observation, uint32_t su);

} // namespace ns3::cognitive
