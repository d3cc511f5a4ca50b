// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-policy-file.h"

#include <ATen/ops/from_blob.h>
#include <algorithm>
#include <archive.h>
#include <archive_entry.h>
#include <boost/crc.hpp>
#include <cmath>
#include <filesystem>
#include <format>
#include <ranges>
#include <torch/serialize.h>
#include <unordered_set>

// Internal headers. The only public writer, torch::pickle_save, adds TorchScript type tags, which
// torch.load(weights_only=True) rejects.
#include <caffe2/serialize/inline_container.h>
#include <torch/csrc/jit/serialization/pickler.h>

namespace ns3::cognitive::learn
{

namespace
{

constexpr uintmax_t MAX_POLICY_BYTES = uintmax_t{1} << 30;
constexpr std::string_view STATE_PREFIX = "state.";
constexpr int64_t STATE_VERSION = 1;

template <typename Container>
at::Tensor
ToTensor(Container values, at::IntArrayRef shape, at::ScalarType type)
{
    return at::from_blob(values.data(), shape, type).clone();
}

at::Tensor
TextToTensor(const std::string& text)
{
    return ToTensor(text, static_cast<int64_t>(text.size()), at::kByte);
}

template <typename Container, typename Element = Container::value_type>
Container
CopyFromTensor(const at::Tensor& tensor)
{
    const at::Tensor dense = tensor.contiguous();
    const auto* first = static_cast<const Element*>(dense.data_ptr());
    return {first, first + dense.numel()};
}

/// A write callback for LibTorch that appends to `bytes`.
template <typename Bytes>
auto
MakeAppender(Bytes& bytes)
{
    return [&bytes](const void* data, size_t size) {
        const auto* first = static_cast<const char*>(data);
        bytes.insert(bytes.end(), first, first + size);
        return size;
    };
}

[[noreturn]] void
ThrowMalformed(std::string_view cause)
{
    throw std::runtime_error(std::format("not a policy file, or truncated or corrupt ({})",
                                         cause.substr(0, cause.find_last_not_of('\n') + 1)));
}

/// Reads the current zip entry to its end, where libarchive verifies the CRC-32.
std::string
ReadZipEntry(archive* zip, std::string_view name, uintmax_t maxBytes)
{
    std::string content;
    const void* block = nullptr;
    size_t size = 0;
    la_int64_t offset = 0;
    int status = ARCHIVE_OK;
    while ((status = archive_read_data_block(zip, &block, &size, &offset)) == ARCHIVE_OK)
    {
        if (content.size() + size > maxBytes)
        {
            throw std::runtime_error("decompresses to more than the limit of 1 GiB");
        }
        content.append(static_cast<const char*>(block), size);
    }
    if (status != ARCHIVE_EOF)
    {
        const char* cause = archive_error_string(zip);
        ThrowMalformed(
            std::format("entry {:?}: {}", name, cause != nullptr ? cause : "read error"));
    }
    return content;
}

/// Verifies every entry of a zip file, and returns a new archive of the pickle and its tensors.
/// LibTorch checks no CRC-32, and version 1.13 reads past the end of a truncated archive, so it
/// must never parse the original headers.
std::vector<char>
ReadVerifiedArchive(const std::string& path, uintmax_t maxBytes)
{
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_read_new(), archive_read_free);
    archive_read_support_format_zip_seekable(zip.get());
    if (archive_read_open_filename(zip.get(), path.c_str(), size_t{1} << 16) != ARCHIVE_OK)
    {
        if (archive_errno(zip.get()) == EACCES)
        {
            throw std::runtime_error("cannot be read: permission denied");
        }
        ThrowMalformed("no zip directory");
    }
    std::vector<char> bytes;
    caffe2::serialize::PyTorchStreamWriter verified(MakeAppender(bytes));
    std::unordered_set<std::string> records;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;)
    {
        if (status != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr)
        {
            ThrowMalformed("invalid zip header");
        }
        const std::string name = archive_entry_pathname(entry);
        const std::string content = ReadZipEntry(zip.get(), name, maxBytes);
        maxBytes -= content.size();
        const std::string record = name.substr(name.find('/') + 1);
        if (!records.insert(record).second)
        {
            ThrowMalformed(std::format("duplicate entry {:?}", name));
        }
        if (record == "data.pkl" || record.starts_with("data/"))
        {
            verified.writeRecord(record, content.data(), content.size());
        }
    }
    verified.writeEndOfFile();
    return bytes;
}

std::map<std::string, at::Tensor>
ReadTensors(const std::string& path)
{
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(path, error);
    if (error)
    {
        throw std::runtime_error(error.message());
    }
    // A checkpoint includes the replay buffer, so its size has no limit.
    if (size > MAX_POLICY_BYTES && std::filesystem::path(path).filename() != "checkpoint.pt")
    {
        throw std::runtime_error("larger than the limit of 1 GiB");
    }
    const std::vector<char> bytes = ReadVerifiedArchive(path, std::max(size, MAX_POLICY_BYTES));
    try
    {
        // pickle_load has no type resolver, so the file cannot instantiate a class.
        const c10::IValue contents = torch::pickle_load(bytes);
        std::map<std::string, at::Tensor> tensors;
        for (const auto& entry : contents.toGenericDict())
        {
            const at::Tensor& tensor = entry.value().toTensor();
            // An entry whose size was zeroed passes the CRC check, and LibTorch gives it no
            // storage.
            if (tensor.numel() > 0 && tensor.storage().data() == nullptr)
            {
                throw std::runtime_error("missing tensor data");
            }
            tensors[entry.key().toStringRef()] = tensor;
        }
        return tensors;
    }
    catch (const std::exception&)
    {
        ThrowMalformed("no complete dictionary of tensors");
    }
}

/// As torch::pickle_save, but without type tags.
std::string
Pickle(const c10::IValue& value)
{
    std::string structure;
    torch::jit::Pickler pickler(MakeAppender(structure), nullptr, nullptr, nullptr, nullptr, false);
    pickler.protocol();
    pickler.pushIValue(value);
    pickler.stop();
    std::string bytes;
    caffe2::serialize::PyTorchStreamWriter archive(MakeAppender(bytes));
    for (size_t i = 0; i < pickler.tensorData().size(); ++i)
    {
        const at::Tensor& tensor = pickler.tensorData()[i];
        archive.writeRecord("data/" + std::to_string(i), tensor.data_ptr(), tensor.nbytes());
    }
    archive.writeRecord("data.pkl", structure.data(), structure.size());
    archive.writeEndOfFile();
    return bytes;
}

/// Redundant with the zip's CRCs, but checkpoint version 1 requires it.
int64_t
ComputeChecksum(const StateArchive::Entries& state)
{
    boost::crc_32_type checksum;
    for (const auto& entry : state)
    {
        checksum.process_bytes(entry.second.data(), entry.second.size());
    }
    return checksum.checksum();
}

void
RequireFiniteWeights(const Policy& policy, std::string_view context)
{
    for (const auto& [name, weights] : policy.weights)
    {
        if (!std::ranges::all_of(weights.values, [](float value) { return std::isfinite(value); }))
        {
            throw std::runtime_error(std::format("{}'{}' is not finite", context, name));
        }
    }
}

void
RequireVersion(const std::vector<int64_t>& version, int64_t supported, std::string_view kind)
{
    if (version != std::vector{supported})
    {
        throw std::runtime_error(std::format("has {} version {}, but this release reads version {}",
                                             kind,
                                             version.empty() ? "?" : std::to_string(version[0]),
                                             supported));
    }
}

template <typename Value>
const Value&
GetEntry(const std::map<std::string, Value>& entries, const std::string& name)
{
    const auto entry = entries.find(name);
    if (entry == entries.end())
    {
        throw std::runtime_error("the policy has no entry '" + name + "'");
    }
    return entry->second;
}

} // namespace

const Weights&
Policy::GetWeights(const std::string& name) const
{
    return GetEntry(weights, name);
}

const std::vector<int64_t>&
Policy::GetIntegers(const std::string& name) const
{
    return GetEntry(integers, name);
}

size_t
Policy::CountOutputs(const std::string& network) const
{
    const auto bias = [&](size_t layer) { return network + "." + std::to_string(layer) + ".bias"; };
    size_t last = 0;
    while (weights.contains(bias(last + 1)))
    {
        ++last;
    }
    return GetWeights(bias(last)).values.size();
}

std::string
SerializePolicy(const Policy& policy)
{
    RequireFiniteWeights(policy, "not written, since training diverged: ");
    c10::Dict<std::string, at::Tensor> tensors;
    tensors.insert("format_version", ToTensor(std::vector{Policy::FORMAT_VERSION}, 1, at::kLong));
    tensors.insert("scenario", TextToTensor(policy.scenario));
    tensors.insert("architecture", TextToTensor(policy.architecture));
    tensors.insert("features",
                   TextToTensor(policy.features | std::views::join_with('\n') |
                                std::ranges::to<std::string>()));
    if (!policy.trainingSettings.empty())
    {
        tensors.insert("training_settings", TextToTensor(policy.trainingSettings));
    }
    for (const auto& [name, weights] : policy.weights)
    {
        tensors.insert(name, ToTensor(weights.values, weights.shape, at::kFloat));
    }
    for (const auto& [name, integers] : policy.integers)
    {
        tensors.insert(name, ToTensor(integers, static_cast<int64_t>(integers.size()), at::kLong));
    }

    for (const auto& [name, bytes] : policy.state)
    {
        tensors.insert(std::string(STATE_PREFIX) + name, TextToTensor(bytes));
    }
    if (!policy.state.empty())
    {
        tensors.insert("state_version", ToTensor(std::vector{STATE_VERSION}, 1, at::kLong));
        tensors.insert("state_checksum",
                       ToTensor(std::vector{ComputeChecksum(policy.state)}, 1, at::kLong));
    }
    return Pickle(tensors);
}

Policy
ReadPolicy(const std::string& path)
{
    Policy policy;
    std::map<std::string, std::string> texts;
    for (const auto& [name, tensor] : ReadTensors(path))
    {
        if (tensor.scalar_type() == at::kByte)
        {
            (name.starts_with(STATE_PREFIX) ? policy.state[name.substr(STATE_PREFIX.size())]
                                            : texts[name]) = CopyFromTensor<std::string>(tensor);
        }
        else if (tensor.scalar_type() == at::kLong)
        {
            policy.integers[name] = CopyFromTensor<std::vector<int64_t>>(tensor);
        }
        else if (tensor.scalar_type() == at::kFloat)
        {
            policy.weights[name] = {tensor.sizes().vec(),
                                    CopyFromTensor<std::vector<float>>(tensor)};
        }
    }
    RequireVersion(policy.GetIntegers("format_version"), Policy::FORMAT_VERSION, "format");
    if (!policy.state.empty())
    {
        RequireVersion(policy.GetIntegers("state_version"), STATE_VERSION, "checkpoint");
    }
    for (const char* name : {"format_version", "state_version", "state_checksum"})
    {
        policy.integers.erase(name);
    }
    RequireFiniteWeights(policy, "the policy's ");
    policy.scenario = GetEntry(texts, "scenario");
    policy.architecture = GetEntry(texts, "architecture");
    policy.features = GetEntry(texts, "features") | std::views::split('\n') |
                      std::ranges::to<std::vector<std::string>>();
    policy.trainingSettings = texts["training_settings"];
    return policy;
}

} // namespace ns3::cognitive::learn
