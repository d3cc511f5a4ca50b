// SPDX-License-Identifier: GPL-2.0-only

#pragma once

#include "ns3/object.h"

#include <string>

namespace ns3::cognitive
{

/**
 * Maps an SINR to a rate, in place of Shannon's formula. A subclass needs a TypeId, Choose and
 * ErrorRate. SINRs are linear, and efficiencies are in bit/s/Hz.
 *
 * A grant is one block per slot and channel, and the sender selects its rate for the expected SINR.
 * Idealized: a block error is known at once, the bits are retransmitted with the next grant, and
 * there is no soft combining.
 */
class RateModel : public Object
{
  public:
    static TypeId GetTypeId();

    /// @return The efficiency at which a block of `symbols` channel uses is sent.
    virtual double Choose(double sinr, double symbols) const = 0;
    /// @return The block error probability.
    virtual double ErrorRate(double efficiency, double sinr, double symbols) const = 0;

    /// @return The mean delivered efficiency if the SINR is as expected.
    virtual double Expect(double sinr, double symbols) const;
    /// @return The minimum SINR with this mean efficiency; infinite if there is none.
    virtual double SinrFor(double efficiency, double symbols) const;
};

/// @param name shannon, which returns null, finite-blocklength (FiniteBlocklengthRate), cqi
/// (CqiRate), or a TypeId name.
Ptr<RateModel> CreateRateModel(const std::string& name);

} // namespace ns3::cognitive
