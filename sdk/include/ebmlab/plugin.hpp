#pragma once

#include <ebmlab/state.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace ebmlab {

enum class Kind : std::uint8_t {
    source,
    reader,
    transform,
    corrector,
    model,
    trainer,
    sampler,
    metric,
    analysis,
    output
};

/// The parts of an Objective that a corrector can change.
enum class Part : std::uint8_t { moments, penalties };

enum class Better : std::uint8_t { neither, lower, higher };

/// How a plugin fits with others. The host checks it before any work.
///
/// An estimator offers what its source, transforms, correctors, model and trainer provide, less
/// what any of them withholds. The needs of those, and of metrics, analyses, outputs and plugins
/// given as parameters, are checked against that offer.
struct Traits {
    struct Need {
        /// Any one of these will do.
        std::vector<Capability> options;
        /// Added to the error.
        std::string reason;
    };

    /// A model lists its own capabilities and those of its states; a corrector, its penalty's
    /// forms.
    template <class... C> Traits& provides() {
        (provided.emplace(C::capability.id), ...);
        return *this;
    }
    /// Takes a capability out of the offer, as a corrector does that spoils an identity.
    template <class... C> Traits& withholds() {
        (withheld.emplace(C::capability.id), ...);
        return *this;
    }
    /// Needs at least one of the capabilities. Call it again to need another as well.
    template <class... C> Traits& needs(std::string reason = {}) {
        needed.push_back({{C::capability...}, std::move(reason)});
        return *this;
    }
    /// Trainers: reads the penalties, and each must have at least one of these forms.
    template <class... C> Traits& reads_penalties() {
        penalty_forms = {C::capability...};
        return reads(Part::penalties);
    }
    /// Trainers, and correctors that build on what earlier correctors did.
    Traits& reads(Part part) {
        read.insert(part);
        return *this;
    }
    /// Correctors. Changing the moments without reading them discards earlier corrections.
    Traits& changes(Part part) {
        changed.insert(part);
        return *this;
    }
    /// Models: no trainer can read this part for this model.
    Traits& ignores(Part part) {
        ignored.insert(part);
        return *this;
    }
    /// Uses the truth or the test rows although it needs neither, so a choice by it is an oracle.
    Traits& sees_truth() {
        oracle = true;
        return *this;
    }
    /// Trainers: after a kill even an ended run starts again, because its checkpoints hold more
    /// than Model::load() gives back, as modes do.
    Traits& starts_again() {
        resumes = false;
        return *this;
    }
    /// Metrics. One that is neither cannot choose.
    Traits& better(Better value) {
        direction = value;
        return *this;
    }

    // The rest is for the host to read.
    std::set<std::string> provided;
    std::set<std::string> withheld;
    std::vector<Need> needed;
    std::vector<Capability> penalty_forms;
    std::set<Part> read;
    std::set<Part> changed;
    std::set<Part> ignored;
    bool oracle = false;
    bool resumes = true;
    Better direction = Better::neither;
};

/// The base of every plugin kind. Once configured, a plugin is immutable and shared among threads.
class Plugin : public Capable {
public:
    /// Checks that the parameters agree with each other, and throws InputError if not.
    virtual void validate() const {}
    /// Adds the traits that depend on parameters to those declared in describe().
    virtual void refine(Traits& /*traits*/) const {}
};

/// A parameter that is another plugin: `Use<Sampler> sampler_{"exact"};`, or `{}` for none.
template <class K> struct Use {
    std::string default_name = {};
    std::shared_ptr<const K> plugin = {};

    explicit operator bool() const { return plugin != nullptr; }
    const K* operator->() const { return plugin.get(); }
    const K& operator*() const { return *plugin; }
};

} // namespace ebmlab
