// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/cognitive-scenario.h"
#include "ns3/cognitive-slicing-setup.h"
#include "ns3/cognitive-vector-codec.h"

#include <map>

namespace ns3::cognitive
{

/// The scenario `slicing`, with the defaults of doc/slicing-model.md. A step is a slot.
class SlicingScenario : public Scenario
{
  public:
    static TypeId GetTypeId();

    /// Reads the input files, and generates the layout if no file gives one.
    virtual SlicingSetup CreateSetup() const;

    /// @return A loaded scenario that runs `setup`.
    static Ptr<SlicingScenario> FromSetup(SlicingSetup setup);

    const SlicingSetup& GetSetup() const
    {
        return m_setup;
    }

    void Load() override;
    std::unique_ptr<Simulation> CreateSlotLevel(const RunConfig& config) const override;
    uint64_t GetSlotsPerStep() const override;
    uint64_t GetDefaultSteps(Level level) const override;
    std::generator<EpisodePlan> PlanEpisodes(RunConfig config) const override;
    double GetReward(const Observation& observation, const Outcome& outcome) const override;
    void DeclareUsage(AttributeUsage& usage, const RunConfig& config) const override;
    void AdjustReferences(std::vector<Reference>& references,
                          const RunConfig& config) const override;
    std::unique_ptr<TrainingLog> CreateTrainingLog(uint64_t stepCount) const override;
    double EstimatePcapBytes() const override;
    void Summarize(RunResults& results) const override;
    void AddReportSections(const RunResults& results, HtmlReport& report) const override;

  protected:
    using Initials = std::map<std::string, std::string>;

    /// Gives `type` its own copy of the attributes. Noise may be 0 if `initials` names it.
    static TypeId AddAttributes(TypeId type, const Initials& initials);

    /// The command-line options, for ScenarioDefinition::options.
    static constexpr const char* OPTIONS =
        "Layout LayoutRun Occupancy Mobility Channels Noise Alpha Fading Pus RateModel "
        "SensingTime ViolationBound CsiDelaySlots CsiErrorDb ChannelsPerSu embb=EmbbUsers "
        "urllc=UrllcUsers onTimeShare=UrllcOnTimeShare shadowingDb=LogNormalShadowing::SigmaDb "
        "Cells Sensors Fusion LinkAdaptation TddPattern UplinkLoad "
        "split=TraceActivity::Split OccupancyInput::* TableInput::Separator";

    virtual Layout GenerateLayout() const;

    virtual bool AllowsPairs() const
    {
        return false;
    }

    Random GetPositionStream() const;

    std::string m_layoutFile;
    double m_noiseW = 0;

  private:
    static const ScenarioRegistration REGISTRATION;

    /// By the prefix of their attributes.
    static constexpr std::array<std::pair<std::string_view, UserProfile>, 3> DEFAULT_PROFILES{
        {{"Embb", {Role::EMBB, 20, 500, 50, 1, 1e5}},
         {"Pu", {Role::PU, 10, 200, 20, 1, 0}},
         {"Urllc", {Role::URLLC, 50, 64, 8, 0.01, 0}}}};

    Ptr<PropagationLossModel> CreateLoss() const;
    bool HasQueues(const RunConfig& config) const;
    /// Validates and applies the attributes of sensing, link adaptation, the uplink and further
    /// cells.
    void ApplySharingAttributes(SlicingSetup& setup) const;
    void DeclareUserUsage(AttributeUsage& usage, const RunConfig& config) const;

    SlicingSetup m_setup;
    SlicingSetup m_values; ///< The fields that are attributes.
    std::string m_occupancyFile;
    std::string m_mobilityFile;
    int64_t m_layoutRun = -1;
    double m_sideM = 0;
    uint32_t m_pus = 0;
    uint32_t m_embbUsers = 0;
    uint32_t m_urllcUsers = 0;
    uint32_t m_channels = 0;
    double m_channelHz = 0;

    Time m_slot;
    double m_cbsPowerDbm = 0;
    double m_pbsPowerDbm = 0;
    double m_inrLimitDb = 0;
    double m_lossAtOneMetreDb = 0;
    double m_lossExponent = 0;
    double m_shadowingOnsetM = 0;
    std::string m_rateModel;
    std::string m_fusion;
    std::string m_linkAdaptation;
    double m_terminalPowerDbm = 0;
    Time m_sensingTime;
    bool m_fading = false;
    TypeId m_activity;
    bool m_dropExpired = false;
    std::map<Role, UserProfile> m_profiles;
};

/// The spaces of `slicing` and `cell`, which doc/python.md lists.
std::unique_ptr<VectorCodec> CreateDownlinkCodec();

} // namespace ns3::cognitive
