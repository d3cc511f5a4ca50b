// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-features.h"

namespace ns3::cognitive
{

/// SU features in `cell`: DefaultFeatures, plus rates and QoE credits under the rate model.
class CellFeatures : public DefaultFeatures
{
  public:
    static TypeId GetTypeId();

    std::vector<std::string> GetNames() const override;
    void Extract(const Turn& turn, uint32_t channel, std::vector<float>& values) override;
};

/// A candidate transmission of an IoT pair in this slot.
struct PairOffer
{
    uint32_t pair;
    uint32_t channel;
    bool overlay;
    double powerW;
    double sinr;
    double rateBps; ///< With no time spent harvesting (rho = 0).
};

/// Extracts the inputs of `learned`'s pair network. The turn holds the decisions of earlier pairs,
/// and of no SU.
class PairFeatures : public Object
{
  public:
    static TypeId GetTypeId();

    /// Returns one name per feature. A policy loads only with the names that it was saved with.
    virtual std::vector<std::string> GetNames() const;
    /// Appends the features of `offer` to `values`.
    virtual void Extract(const Turn& turn, const PairOffer& offer, std::vector<float>& values);
};

} // namespace ns3::cognitive
