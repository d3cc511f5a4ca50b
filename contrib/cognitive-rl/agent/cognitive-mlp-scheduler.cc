// SPDX-License-Identifier: GPL-2.0-only

// `mlp` runs a network that was trained on the Gymnasium environments, in any of the scenarios.

#include "ns3/cognitive-attribute-builder.h"
#include "ns3/cognitive-codec-scheduler.h"
#include "ns3/cognitive-error.h"
#include "ns3/cognitive-feedforward.h"
#include "ns3/cognitive-registry.h"

namespace ns3::cognitive
{

namespace
{

class MlpScheduler : public CodecScheduler
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = MakeTypeId<MlpScheduler, PolicyScheduler>("MlpScheduler");
        return tid;
    }

    TrainingPlan GetTrainingPlan(bool /*hasQueues*/) const override
    {
        return {0, 1};
    }

    void TrainFor(uint64_t slots) override
    {
        if (slots > 0)
        {
            throw Error("--train: an mlp policy is trained in Python, and only evaluated here");
        }
    }

  private:
    SpaceOptions GetDefaultSpaceOptions() const override
    {
        return {.isLegacy = true};
    }

    std::span<const float> ComputeOutputs(std::span<const float> observation,
                                          bool /*isFirstSlot*/) override
    {
        m_outputs = m_network->Run(observation);
        return m_outputs;
    }

    void Build(const Observation& /*observation*/, const Policy* saved) override
    {
        m_saved = *saved;
        m_network = std::make_unique<learn::Feedforward>(m_saved,
                                                         "mlp",
                                                         m_saved.features.size(),
                                                         GetSpaces().outputCount);
    }

    void SaveLearners(Policy& policy) const override
    {
        policy = m_saved;
    }

    Policy m_saved;
    std::unique_ptr<learn::Feedforward> m_network;
    std::vector<float> m_outputs;
};

const SchedulerName MLP_NAME(ANY_SCENARIO, "mlp", MlpScheduler::GetTypeId());

} // namespace

} // namespace ns3::cognitive
