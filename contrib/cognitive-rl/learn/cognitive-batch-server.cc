// SPDX-License-Identifier: GPL-2.0-only

#include "cognitive-batch-server.h"

#include "update-channel.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <format>
#include <future>
#include <optional>
#include <semaphore.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <system_error>
#include <unistd.h>
#include <vector>

namespace ns3::cognitive::learn
{

namespace
{

using Request = UpdateChannel::Request;

/// Holds the path of the server's shared memory file.
constexpr const char* BATCH_VARIABLE = "COGNITIVE_BATCH";
constexpr size_t MAX_MEMBERS = 256;
constexpr size_t MAX_CHANNELS = 4;
/// The spacing of the channels' buffers in the file, which is sparse.
constexpr off_t CHANNEL_BYTES = off_t{1} << 40;

int
CheckSystemCall(int result)
{
    if (result < 0)
    {
        throw std::system_error(errno, std::generic_category(), "the batch's shared memory");
    }
    return result;
}

struct FileDescriptor
{
    explicit FileDescriptor(int descriptor)
        : value(CheckSystemCall(descriptor))
    {
    }

    FileDescriptor(const FileDescriptor&) = delete;
    FileDescriptor& operator=(const FileDescriptor&) = delete;

    ~FileDescriptor()
    {
        close(value);
    }

    int value;
};

/// Maps `count` values of `file`, or zeroed private memory if `file` is -1.
template <typename Value>
std::shared_ptr<Value>
MapMemory(int file, off_t offset, size_t count)
{
    const size_t bytes = count * sizeof(Value);
    const int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED;
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags, file, offset);
    CheckSystemCall(memory == MAP_FAILED ? -1 : 0);
    return {static_cast<Value*>(memory), [bytes](Value* values) { munmap(values, bytes); }};
}

/// All members' inputs, then their outputs, then their states.
class BufferPool
{
  public:
    BufferPool(const UpdateSpec& spec, int64_t memberCount, int file = -1, size_t channel = 0)
        : m_sizes{spec.GetInputSize(), spec.GetOutputSize(), spec.GetStateSize()},
          m_memberCount(memberCount),
          m_values(MapMemory<float>(file,
                                    file < 0 ? 0 : CHANNEL_BYTES * static_cast<off_t>(channel + 1),
                                    memberCount * (m_sizes[0] + m_sizes[1] + m_sizes[2])))
    {
    }

    UpdateChannel::Buffers Get(int64_t member) const
    {
        float* outputs = m_values.get() + m_memberCount * m_sizes[0];
        float* states = outputs + m_memberCount * m_sizes[1];
        return {m_values.get() + member * m_sizes[0],
                outputs + member * m_sizes[1],
                states + member * m_sizes[2]};
    }

  private:
    std::array<int64_t, 3> m_sizes;
    int64_t m_memberCount;
    std::shared_ptr<float> m_values;
};

/// A process-shared semaphore.
class Semaphore
{
  public:
    Semaphore()
    {
        sem_init(&m_semaphore, 1, 0);
    }

    void Release()
    {
        sem_post(&m_semaphore);
    }

    /// @return False after a timeout, so that the caller can check whether its peer has exited.
    bool TryAcquire()
    {
        constexpr long TIMEOUT_NS = 50'000'000;
        constexpr long NS_PER_S = 1'000'000'000;
        timespec deadline{};
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += (deadline.tv_nsec + TIMEOUT_NS) / NS_PER_S;
        deadline.tv_nsec = (deadline.tv_nsec + TIMEOUT_NS) % NS_PER_S;
        return sem_timedwait(&m_semaphore, &deadline) == 0;
    }

  private:
    sem_t m_semaphore{};
};

struct MemberSlot
{
    pid_t process = 0;
    std::atomic<Request> request = Request::NONE;
    Semaphore completed;
};

/// The learners of one name.
struct SharedChannel
{
    size_t nameHash = 0;
    UpdateSpec spec;
    std::atomic<size_t> joinedCount = 0;
    Semaphore posted;
    std::array<MemberSlot, MAX_MEMBERS> slots;
};

struct SharedHeader
{
    pid_t server = getpid();
    size_t memberCount = 0;
    std::atomic<size_t> returnedCount = 0;
    std::atomic<bool> failed = false;
    std::array<SharedChannel, MAX_CHANNELS> channels;
};

class PrivateChannel : public UpdateChannel
{
  public:
    PrivateChannel(const UpdateSpec& spec, const std::string& device)
        : m_pool(spec, 1),
          m_learner(BatchedLearner::Create(spec, 1, device, m_pool.Get(0).input))
    {
    }

    Buffers GetBuffers() const override
    {
        return m_pool.Get(0);
    }

    void Post(Request request) override
    {
        request == Request::UPLOAD || request == Request::DOWNLOAD
            ? m_learner->CopyState(0, m_pool.Get(0).state, request == Request::UPLOAD)
            : m_learner->Launch(request == Request::FULL_UPDATE);
    }

    void Wait() override
    {
        m_learner->Wait();
    }

  private:
    BufferPool m_pool;
    std::unique_ptr<BatchedLearner> m_learner;
};

class MemberChannel final : public UpdateChannel
{
  public:
    MemberChannel(const std::string& name, const UpdateSpec& spec, const char* path)
    {
        const FileDescriptor file(open(path, O_RDWR | O_CLOEXEC));
        m_header = MapMemory<SharedHeader>(file.value, 0, 1);
        // A second descriptor, since a mapping would keep the lock after the file is closed.
        const FileDescriptor lock(open(path, O_RDWR | O_CLOEXEC));
        CheckSystemCall(flock(lock.value, LOCK_EX));
        const size_t nameHash = std::hash<std::string>()(name);
        m_channel = std::ranges::find_if(m_header->channels, [&](const SharedChannel& channel) {
            return channel.joinedCount == 0 || channel.nameHash == nameHash;
        });
        if (m_channel == m_header->channels.end() ||
            m_channel->joinedCount == m_header->memberCount ||
            (m_channel->joinedCount > 0 && m_channel->spec != spec))
        {
            throw std::runtime_error("the learner '" + name + "' differs from those of its batch");
        }
        m_pool.emplace(spec,
                       m_header->memberCount,
                       file.value,
                       m_channel - m_header->channels.data());
        m_member = m_channel->joinedCount;
        if (m_member == 0)
        {
            m_channel->nameHash = nameHash;
            m_channel->spec = spec;
        }
        m_channel->slots.at(m_member).process = getpid();
        ++m_channel->joinedCount;
    }

    ~MemberChannel() override
    {
        Post(Request::CLOSE);
    }

    Buffers GetBuffers() const override
    {
        return m_pool->Get(static_cast<int64_t>(m_member));
    }

    void Post(Request request) override
    {
        m_channel->slots[m_member].request = request;
        m_channel->posted.Release();
    }

    void Wait() override
    {
        while (!m_channel->slots[m_member].completed.TryAcquire())
        {
            if (m_header->failed || kill(m_header->server, 0) != 0)
            {
                throw std::runtime_error("the batch server has exited");
            }
        }
    }

  private:
    std::shared_ptr<SharedHeader> m_header;
    SharedChannel* m_channel;
    size_t m_member = 0;
    std::optional<BufferPool> m_pool;
};

/// Serves the requests of one channel.
class ChannelServer
{
  public:
    ChannelServer(SharedHeader& header, size_t index, int file, const std::string& device)
        : m_header(header),
          m_channel(header.channels.at(index)),
          m_pool(m_channel.spec, static_cast<int64_t>(header.memberCount), file, index),
          m_learner(BatchedLearner::Create(m_channel.spec,
                                           static_cast<int64_t>(header.memberCount),
                                           device,
                                           m_pool.Get(0).input))
    {
    }

    void ServeRequests(bool timedOut)
    {
        // Read first: a member that returns during the scan must not be counted twice.
        const size_t returnedCount = m_header.returnedCount;
        const std::span slots(m_channel.slots.data(), m_channel.joinedCount.load());
        size_t openCount = 0;
        m_waiting.clear();
        for (MemberSlot& slot : slots)
        {
            if (timedOut && kill(slot.process, 0) != 0)
            {
                slot.request = Request::CLOSE;
            }
            const Request request = slot.request;
            openCount += request != Request::CLOSE ? 1 : 0;
            if (request == Request::UPLOAD || request == Request::DOWNLOAD)
            {
                const int64_t member = &slot - slots.data();
                m_learner->CopyState(member, m_pool.Get(member).state, request == Request::UPLOAD);
                Complete(slot, request);
            }
            else if (request == Request::PARTIAL_UPDATE || request == Request::FULL_UPDATE)
            {
                m_waiting.emplace_back(&slot, request);
            }
        }
        if (openCount > 0 && m_waiting.size() == openCount &&
            (slots.size() == m_header.memberCount ||
             openCount + returnedCount >= m_header.memberCount))
        {
            UpdateAll();
        }
    }

  private:
    static void Complete(MemberSlot& slot, Request request)
    {
        // Keeps a CLOSE that has replaced the request.
        slot.request.compare_exchange_strong(request, Request::NONE);
        slot.completed.Release();
    }

    void UpdateAll()
    {
        const Request request = m_waiting[0].second;
        if (std::ranges::any_of(m_waiting,
                                [&](const auto& entry) { return entry.second != request; }))
        {
            throw std::runtime_error("the members of a batch have different update counts");
        }
        m_learner->Launch(request == Request::FULL_UPDATE);
        m_learner->Wait();
        for (const auto& entry : m_waiting)
        {
            Complete(*entry.first, request);
        }
    }

    SharedHeader& m_header;
    SharedChannel& m_channel;
    BufferPool m_pool;
    std::unique_ptr<BatchedLearner> m_learner;
    std::vector<std::pair<MemberSlot*, Request>> m_waiting;
};

void
ServeChannel(SharedHeader& header, size_t index, int file, const std::string& device)
try
{
    SharedChannel& channel = header.channels.at(index);
    std::optional<ChannelServer> server;
    while (header.returnedCount < header.memberCount)
    {
        const bool timedOut = !channel.posted.TryAcquire();
        if (!server && channel.joinedCount > 0)
        {
            server.emplace(header, index, file, device);
        }
        if (server)
        {
            server->ServeRequests(timedOut);
        }
    }
}
catch (...)
{
    header.failed = true;
    throw;
}

} // namespace

bool
IsBatchMember()
{
    return std::getenv(BATCH_VARIABLE) != nullptr;
}

std::unique_ptr<UpdateChannel>
UpdateChannel::Open(const std::string& name, const UpdateSpec& spec, const std::string& device)
{
    if (const char* path = std::getenv(BATCH_VARIABLE))
    {
        return std::make_unique<MemberChannel>(name, spec, path);
    }
    return std::make_unique<PrivateChannel>(spec, device);
}

void
ServeBatch(size_t memberCount,
           const std::string& device,
           const std::function<void(size_t member)>& runMember)
{
    if (memberCount > MAX_MEMBERS)
    {
        throw std::runtime_error(std::format("a batch has at most {} members", MAX_MEMBERS));
    }
    const FileDescriptor file(memfd_create("cognitive-rl-batch", MFD_CLOEXEC));
    CheckSystemCall(ftruncate(file.value, CHANNEL_BYTES * (MAX_CHANNELS + 1)));
    const auto header = MapMemory<SharedHeader>(file.value, 0, 1);
    std::construct_at(header.get())->memberCount = memberCount;
    setenv(BATCH_VARIABLE, std::format("/proc/{}/fd/{}", getpid(), file.value).c_str(), 1);

    // The servers come first, since a member's error may only be a consequence of theirs.
    std::vector<std::future<void>> tasks;
    tasks.reserve(MAX_CHANNELS + memberCount);
    for (size_t index = 0; index < MAX_CHANNELS; ++index)
    {
        tasks.push_back(std::async(std::launch::async,
                                   ServeChannel,
                                   std::ref(*header),
                                   index,
                                   file.value,
                                   device));
    }
    for (size_t member = 0; member < memberCount; ++member)
    {
        tasks.push_back(std::async(std::launch::async, [&, member] {
            std::packaged_task<void(size_t)> task(runMember);
            task(member);
            ++header->returnedCount;
            task.get_future().get();
        }));
    }
    std::ranges::for_each(tasks, &std::future<void>::wait);
    unsetenv(BATCH_VARIABLE);
    std::ranges::for_each(tasks, &std::future<void>::get);
}

} // namespace ns3::cognitive::learn
