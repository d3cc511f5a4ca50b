// SPDX-License-Identifier: GPL-2.0-only

#include "learn/cognitive-policy-file.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <unistd.h>

namespace support
{

using namespace ns3::cognitive::learn;

class PolicyFile : public testing::Test
{
  protected:
    void TearDown() override
    {
        std::filesystem::remove(m_path);
    }

    static std::string ReadStoredBytes(const std::string& name)
    {
        std::ostringstream bytes;
        bytes << std::ifstream(SOURCE_DIR "/test/stored/policies/" + name).rdbuf();
        return bytes.str();
    }

    Policy Parse(const std::string& bytes) const
    {
        std::filesystem::remove(m_path);
        std::ofstream(m_path, std::ios::binary) << bytes;
        return ReadPolicy(m_path);
    }

    /// Returns whether reading failed. If it succeeds, the content must equal `expected`.
    bool IsRejected(const std::string& bytes, const Policy& expected) const
    {
        try
        {
            EXPECT_TRUE(Parse(bytes) == expected);
            return false;
        }
        catch (const std::runtime_error& error)
        {
            EXPECT_THAT(error.what(), testing::HasSubstr("truncated or corrupt"));
            return true;
        }
    }

    static Policy MakeCheckpoint(int64_t rowCount = 1)
    {
        return {"swipt",
                "hsac",
                {"battery", "busy"},
                {{"q.0.weight", {{rowCount, 30}, std::vector(rowCount * 30, 0.25F)}}},
                {{"table.state", {1, -2}}},
                {{"progress", "{}"}, {"rows", ""}},
                R"({"batteryMax":0.5})"};
    }

  private:
    std::string m_path = testing::TempDir() + "policy-" + std::to_string(getpid()) + ".pt";
};

TEST_F(PolicyFile, RoundTripsEveryField)
{
    EXPECT_TRUE(Parse(SerializePolicy(MakeCheckpoint())) == MakeCheckpoint());
}

TEST_F(PolicyFile, ZeroedWeightsFailTheCrc)
{
    std::string bytes = SerializePolicy(MakeCheckpoint(100));
    bytes.replace(4096, 4096, 4096, '\0');
    EXPECT_THAT([&] { Parse(bytes); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("CRC")));
}

TEST_F(PolicyFile, CorruptionAtAnyOffsetIsRejectedOrHarmless)
{
    // Written by LibTorch 1.13, by Python's torch.save, and by this build.
    for (const std::string& original : {ReadStoredBytes("swipt-q-lambda.pt"),
                                        ReadStoredBytes("slicing-mlp.pt"),
                                        SerializePolicy(MakeCheckpoint())})
    {
        const Policy expected = Parse(original);
        for (size_t offset = 0; offset < original.size(); ++offset)
        {
            SCOPED_TRACE(offset);
            std::string bytes = original;
            bytes[offset] = static_cast<char>(bytes[offset] ^ (1 << (offset % 8)));
            IsRejected(bytes, expected);
            // 12 bytes cover a header's CRC-32 and both sizes.
            const size_t count =
                std::min<size_t>(offset % 37 == 0 ? 4096 : 12, bytes.size() - offset);
            IsRejected(bytes.replace(offset, count, count, '\0'), expected);
            EXPECT_TRUE(offset % 37 != 0 || IsRejected(original.substr(0, offset), expected));
        }
    }
}

TEST_F(PolicyFile, NonFiniteWeightsAreNotSerialized)
{
    Policy policy = MakeCheckpoint();
    policy.weights.at("q.0.weight").values[7] = NAN;
    EXPECT_THAT([&] { SerializePolicy(policy); },
                testing::ThrowsMessage<std::runtime_error>(
                    testing::HasSubstr("'q.0.weight' is not finite")));
}

} // namespace support
