// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-medium.h"
#include "ns3/cognitive-units.h"
#include "ns3/mobility-model.h"
#include "ns3/propagation-loss-model.h"

#include <functional>
#include <span>

namespace ns3::cognitive
{

/**
 * Updates the gains of a RadioMedium from a PropagationLossModel chain, at both levels.
 *
 * A chain is static if the exact type of each model is a known function of the positions:
 * log-distance, three-log-distance, Friis or LogNormalShadowing. Its path loss is cached until a
 * radio moves or an attribute changes. Any other chain is evaluated for every link in every update.
 *
 * The table is a plain value. Only UpdatePathLoss calls into ns-3.
 */
class GainTable
{
  public:
    /// The radios' mobility models, in the order of the medium's indices.
    using Radios = std::span<const Ptr<MobilityModel>>;
    /// Returns a link's linear fading gain per channel.
    using FadingFunction = std::function<std::vector<double>(uint32_t tx, uint32_t rx)>;

    /// Evaluates the links whose path loss may have changed. A node has no link to itself.
    /// @param loss The chain; null for no loss.
    /// @param maxLossDb Path loss in dB above which the gain is 0.
    /// @param medium Tells which links exist.
    void UpdatePathLoss(const RadioMedium& medium,
                        const Ptr<PropagationLossModel>& loss,
                        Radios transmitters,
                        Radios receivers,
                        double maxLossDb = UNLIMITED);

    /// Whether the chain was static at the last UpdatePathLoss.
    bool IsStatic() const
    {
        return m_isStatic;
    }

    /// Writes the updated links to the medium; with `fading`, all links.
    /// @return Whether any link was written.
    bool Apply(RadioMedium& medium, const FadingFunction& fading);

  private:
    struct Endpoint
    {
        const MobilityModel* mobility = nullptr; ///< Only compared, never dereferenced.
        Vector position;
        bool moved = true;
    };

    struct Link
    {
        double gainDb = 0;
        double gain = 0;
        bool pending = false; ///< Not yet written to the medium.
    };

    static bool TrackMovement(Radios radios, std::vector<Endpoint>& endpoints);
    void SelectProbes(const RadioMedium& medium);

    std::vector<Endpoint> m_transmitters;
    std::vector<Endpoint> m_receivers;
    std::vector<Link> m_links; ///< At tx * receivers + rx.
    /// The shortest and the longest stationary link.
    std::vector<std::pair<size_t, size_t>> m_probes;
    double m_maxLossDb = UNLIMITED;
    bool m_isStatic = false;
    bool m_moved = false;
    bool m_pending = false;
};

} // namespace ns3::cognitive
