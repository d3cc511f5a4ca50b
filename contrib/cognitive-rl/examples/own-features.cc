// SPDX-License-Identifier: GPL-2.0-only

// `learned` with features of your own: here five, in place of the default set.

#include "ns3/cognitive-features.h"
#include "ns3/cognitive-slicing-program.h"

using namespace ns3;
using namespace ns3::cognitive;

class FewFeatures : public Features
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("FewFeatures").SetParent<Features>().AddConstructor<FewFeatures>();
        return tid;
    }

    std::vector<std::string> GetNames() const override
    {
        return {"best_sinr", "is_busy", "power_left", "users_left", "free_channels"};
    }

    void Extract(const Turn& turn, uint32_t channel, std::vector<float>& values) override
    {
        const Observation& observation = turn.observation;
        const double sinr = turn.MostPowerW(channel) * observation.SinrPerWatt(turn.Su(), channel);

        for (const double value : {std::log10(1 + sinr) / 2,
                                   static_cast<double>(observation.busy[channel]),
                                   turn.powerLeftW / observation.cell.maxPowerW,
                                   Share(turn.UsersLeft(), observation.Users()),
                                   Share(turn.freeChannels, observation.Channels())})
        {
            values.push_back(static_cast<float>(value));
        }
    }
};

NS_OBJECT_ENSURE_REGISTERED(FewFeatures);

int
main(int argc, char** argv)
{
    return RunSlicingProgram(
        argc,
        argv,
        {"--level=slot", "--ns3::cognitive::PolicyGradientScheduler::Features=FewFeatures"});
}
