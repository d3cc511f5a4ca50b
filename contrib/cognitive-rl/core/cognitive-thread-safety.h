// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/ptr.h"

#include <concepts>
#include <memory>
#include <mutex>

namespace ns3::cognitive
{

/// Holds the recursive mutex that serializes the slot level's calls into ns-3, whose reference
/// counts and object creation are not thread-safe. Hold it to create or use an ns3::Object while
/// slot-level environments run on other threads.
class Ns3Lock
{
  public:
    Ns3Lock();

  private:
    std::scoped_lock<std::recursive_mutex> m_lock;
};

/// A Ptr that any thread may copy and destroy: all copies share one ns-3 reference, which is taken
/// and released under the Ns3Lock. Access to the object itself is not synchronized.
template <typename T>
class ThreadSafePtr : public std::shared_ptr<T>
{
  public:
    ThreadSafePtr(std::nullptr_t = nullptr)
    {
    }

    template <typename U>
        requires std::convertible_to<U*, T*>
    ThreadSafePtr(const Ptr<U>& object)
    {
        if (object)
        {
            const Ns3Lock lock;
            this->reset(GetPointer(object), [](T* released) {
                const Ns3Lock releaseLock;
                released->Unref();
            });
        }
    }

    /// Takes an ns-3 reference, so it requires the Ns3Lock if other threads use the object.
    template <typename U>
        requires std::convertible_to<T*, U*>
    operator Ptr<U>() const
    {
        return Ptr<U>(this->get());
    }
};

} // namespace ns3::cognitive

namespace ns3
{

/// DynamicCast, as for a Ptr.
template <typename To, typename From>
Ptr<To>
DynamicCast(const cognitive::ThreadSafePtr<From>& object)
{
    return Ptr<To>(dynamic_cast<To*>(object.get()));
}

} // namespace ns3
