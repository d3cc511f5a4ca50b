// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-swipt-slot-level.h"

#include "ns3/cognitive-radio-identity.h"

namespace ns3::cognitive
{

SlotLevelSwipt::SlotLevelSwipt(const SwiptSetup& setup)
    : m_link(setup),
      m_own(MakePath(SwiptNode::IOT_TX, SwiptNode::IOT_RX)),
      m_fromPrimary(MakePath(SwiptNode::PRIMARY_TX, SwiptNode::IOT_RX)),
      m_toPrimary(MakePath(SwiptNode::IOT_TX, SwiptNode::PRIMARY_RX)),
      m_toHarvester(MakePath(SwiptNode::PRIMARY_TX, SwiptNode::IOT_TX))
{
    Reset({});
}

SlotLevelSwipt::Path
SlotLevelSwipt::MakePath(SwiptNode from, SwiptNode to) const
{
    const SwiptSetup& setup = m_link.GetSetup();
    const auto stream = [&](bool training) {
        return RadioIdentity::GetLinkStream(setup.GetRandom(Purpose::FADING, training ? 1 : 0),
                                            static_cast<uint64_t>(from),
                                            static_cast<uint64_t>(to));
    };
    return {setup.GetMeanGain(from, to), {stream(false), stream(true)}};
}

double
SlotLevelSwipt::GetGain(const Path& path) const
{
    return path.meanGain *
           RayleighBlockFading::DrawFirstGain(path.fading[m_training ? 1 : 0], m_block);
}

void
SlotLevelSwipt::Reset(const Episode& episode)
{
    const SwiptSetup& setup = m_link.GetSetup();
    m_link.StartEpisode(episode);
    m_battery = {setup.node.batteryMaxJ, setup.batteryStartJ};
    m_ambient = setup.GetRandom(Purpose::HARVEST, episode.index);
    m_training = episode.IsTraining();
    m_block = episode.Number() * setup.node.episodeSlots;
}

const Observation&
SlotLevelSwipt::Observe()
{
    IotObservation& iot = m_link.Sense();
    iot.batteryJ = m_battery.GetLevel();
    iot.gain = GetGain(m_own);
    iot.gainFromPrimary = GetGain(m_fromPrimary);
    iot.gainToPrimary = GetGain(m_toPrimary);
    return m_link.Observe();
}

const Outcome&
SlotLevelSwipt::Step(const Decision& decision)
{
    const SwiptSetup& setup = m_link.GetSetup();
    const IotOutcome& outcome = m_link.Act(decision);
    const double primaryW = m_link.GetObservation().busy[0] != 0 ? setup.cell.primaryPowerW : 0;
    const double harvestW = m_link.GetReplayedHarvestW() +
                            setup.conversion.ComputeStoredW(
                                setup.harvestsRf ? primaryW * GetGain(m_toHarvester)
                                                 : setup.GetAmbientMaxW() * m_ambient.Uniform());
    const double harvestedJ = outcome.rho * setup.cell.slotS * harvestW;
    m_battery.Add(-outcome.spentJ);
    m_battery.Add(harvestedJ);
    ++m_block;
    return m_link.Finish(harvestW, harvestedJ, m_battery.GetLevel());
}

} // namespace ns3::cognitive
