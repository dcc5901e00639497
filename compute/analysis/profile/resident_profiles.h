#pragma once

#include "compute/analysis/study.h"
#include "compute/engine/resident_means.h"
#include "compute/public/halocline/profiler.h"

namespace halocline {

/// What the public Profiler does, on any device.
class ResidentProfiles {
public:
    /// `device` must outlive this. Throws Error.
    ResidentProfiles(Device& device, const std::vector<FieldView>& fields, const Names& quantities,
                     const ProfilerOptions& options);

    ResidentMeans& means() { return m_means; }

private:
    ResidentMeans plan(const std::vector<FieldView>& fields);

    Dataset m_dataset;
    Request m_request;
    Job m_job;
    Engine m_engine;
    Study m_study;
    ResidentMeans m_means;
};

} // namespace halocline
