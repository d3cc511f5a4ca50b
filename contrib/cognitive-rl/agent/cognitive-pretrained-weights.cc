#include "ns3/cognitive-weight-policy.h"

namespace ns3::cognitive
{
WeightParameters
GetPretrainedWeights()
{
    return {4, std::vector<float>(249)};
}
} // namespace ns3::cognitive
