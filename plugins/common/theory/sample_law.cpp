#include "common/theory/sample_law.hpp"

#include <ebmlab/error.hpp>

#include <boost/math/quadrature/gauss.hpp>
#include <fmt/core.h>

// With q = 1/rho, the sample eigenvalue y = u (1 + q mean x/(u - x)) is real along the curve
// u = a + ib on which q mean x^2/|u - x|^2 = 1. Following that curve by its real part needs only
// monotone root searches, where the usual fixed-point iteration stalls near the edges.

namespace ebmlab::theory {
namespace {

constexpr double pi = std::numbers::pi;

struct Node {
    double eigenvalue = 0.0;
    double mass = 0.0;
    double density = 0.0;
    double true_variance = 0.0;
    double true_coupling = 0.0;
};
using Nodes = std::vector<Node>;

/// A range of a that maps onto one connected piece of the support.
struct Band {
    double low;
    double high;
};

/// The point between `inside` and `outside`, in either order, where `holds` stops being true.
template <class Test> double boundary(double inside, double outside, const Test& holds) {
    for (int step = 0; step < 200; ++step) {
        const double middle = 0.5 * (inside + outside);
        if (std::abs(inside - outside) <= 1e-13 * std::abs(middle)) {
            break;
        }
        (holds(middle) ? inside : outside) = middle;
    }
    return 0.5 * (inside + outside);
}

class Curve {
public:
    Curve(const arma::vec& ascending, double rho) : q_(1.0 / rho) {
        const double share = q_ / static_cast<double>(ascending.n_elem);
        for (const double x : ascending) {
            if (atoms_.empty() || x > atoms_.back().x * (1.0 + 1e-9)) {
                atoms_.push_back({.x = x, .first = 0.0, .second = 0.0});
            }
            atoms_.back().first += share * x;
            atoms_.back().second += share * x * x;
            reach_ += share * x * x;
        }
        reach_ = std::sqrt(reach_);
    }

    /// The curve leaves the real axis wherever pull(a) > 1, and pull is convex between two atoms.
    [[nodiscard]] std::vector<Band> bands() const {
        const auto lifted = [this](double a) { return pull(a) > 1.0; };
        std::vector<Band> bands;
        double low = boundary(atoms_.front().x, atoms_.front().x - reach_, lifted);
        for (std::size_t k = 0; k + 1 < atoms_.size(); ++k) {
            if (const auto gap = point_in_gap(atoms_[k], atoms_[k + 1])) {
                bands.push_back({low, boundary(atoms_[k].x, *gap, lifted)});
                low = boundary(atoms_[k + 1].x, *gap, lifted);
            }
        }
        bands.push_back({low, boundary(atoms_.back().x, atoms_.back().x + reach_, lifted)});
        return bands;
    }

    /// The node at `a` that stands for a step `width` in a.
    [[nodiscard]] Node node(double a, double width) const {
        const double b2 = height_squared(a);
        double overlap = 0.0;
        double even = 0.0;
        double odd = 0.0;
        for (const Atom& atom : atoms_) {
            const double inverse = 1.0 / (((a - atom.x) * (a - atom.x)) + b2);
            overlap += atom.first * inverse;
            even += atom.second * inverse * inverse;
            odd += atom.second * inverse * inverse * (a - atom.x);
        }
        // These forms of y and dy/da add positive terms only, which keeps small eigenvalues exact.
        const double norm = (a * a) + b2;
        const double eigenvalue = norm * overlap;
        const double slope = 2.0 * ((b2 * even) + (odd * odd / even));
        const double density = std::sqrt(b2) / (pi * q_ * norm);
        return {.eigenvalue = eigenvalue,
                .mass = density * slope * width,
                .density = density,
                .true_variance = 1.0 / overlap,
                .true_coupling = (q_ - 1.0 + (2.0 * a * overlap)) / eigenvalue};
    }

private:
    /// A population eigenvalue, with q times its weight times x and times x^2.
    struct Atom {
        double x;
        double first;
        double second;
    };

    [[nodiscard]] double pull(double a) const {
        double sum = 0.0;
        for (const Atom& atom : atoms_) {
            sum += atom.second / ((a - atom.x) * (a - atom.x));
        }
        return sum;
    }

    [[nodiscard]] std::optional<double> point_in_gap(const Atom& left, const Atom& right) const {
        // The least pull of these two atoms alone rules out most gaps.
        const double roots = std::cbrt(left.second) + std::cbrt(right.second);
        if (roots * roots * roots >= (right.x - left.x) * (right.x - left.x)) {
            return std::nullopt;
        }
        const double lowest = boundary(left.x, right.x, [this](double a) {
            double falling = 0.0;
            for (const Atom& atom : atoms_) {
                falling += atom.second / ((a - atom.x) * (a - atom.x) * (a - atom.x));
            }
            return falling > 0.0;
        });
        return pull(lowest) < 1.0 ? std::optional(lowest) : std::nullopt;
    }

    /// Newton's method on the reciprocal of the sum, which is concave: from below it only rises.
    [[nodiscard]] double height_squared(double a) const {
        double b2 = 0.0;
        for (const Atom& atom : atoms_) {
            b2 = std::max(b2, atom.second - ((a - atom.x) * (a - atom.x)));
        }
        for (int iteration = 0; iteration < 100; ++iteration) {
            double sum = 0.0;
            double slope = 0.0;
            for (const Atom& atom : atoms_) {
                const double inverse = 1.0 / (((a - atom.x) * (a - atom.x)) + b2);
                sum += atom.second * inverse;
                slope += atom.second * inverse * inverse;
            }
            const double step = std::max(0.0, sum * (sum - 1.0) / slope);
            b2 += step;
            if (step <= 1e-7 * b2) {
                break;
            }
        }
        return b2;
    }

    double q_;
    std::vector<Atom> atoms_;
    /// No band reaches further than this from an atom.
    double reach_ = 0.0;
};

/// The mass of the nodes, and its first moment across the eigenvalues that `frame` spans.
std::complex<double> moments_of(const Nodes& nodes, const Nodes& frame) {
    const double low = frame.front().eigenvalue;
    const double span = frame.back().eigenvalue - low;
    std::complex<double> sum;
    for (const Node& node : nodes) {
        sum += node.mass * std::complex(1.0, span > 0.0 ? (node.eigenvalue - low) / span : 0.0);
    }
    return sum;
}

/// A Gauss rule over an angle, a = low + (high - low) sin^2, which smooths the square-root edges.
Nodes panel(const Curve& curve, const Band& band, double from, double to) {
    using Rule = boost::math::quadrature::gauss<double, 10>;
    const double half = 0.5 * (to - from);
    const double span = band.high - band.low;
    const std::size_t pairs = Rule::abscissa().size();
    Nodes nodes(2 * pairs);
    for (std::size_t k = 0; k < pairs; ++k) {
        const auto at = [&](double angle) {
            return curve.node(band.low + (span * std::sin(angle) * std::sin(angle)),
                              span * std::sin(2.0 * angle) * half * Rule::weights()[k]);
        };
        nodes[pairs - 1 - k] = at(from + (half * (1.0 - Rule::abscissa()[k])));
        nodes[pairs + k] = at(from + (half * (1.0 + Rule::abscissa()[k])));
    }
    return nodes;
}

/// Halves a panel until its moments are settled and its eigenvalues are of one order of magnitude.
/// The mass alone would now and then agree by accident.
void refine(const Curve& curve, const Band& band, double from, double to, const Nodes& coarse,
            Nodes& nodes) {
    constexpr double tolerance = 1e-8;
    const double middle = 0.5 * (from + to);
    const Nodes left = panel(curve, band, from, middle);
    const Nodes right = panel(curve, band, middle, to);
    const auto fine = moments_of(left, coarse) + moments_of(right, coarse);
    const bool wide = right.back().eigenvalue > 4.0 * left.front().eigenvalue && fine.real() > 1e-5;
    if ((wide || std::abs(fine - moments_of(coarse, coarse)) > tolerance) && to - from > 1e-12) {
        refine(curve, band, from, middle, left, nodes);
        refine(curve, band, middle, to, right, nodes);
        return;
    }
    nodes.insert(nodes.end(), left.begin(), left.end());
    nodes.insert(nodes.end(), right.begin(), right.end());
}

/// The null space of a sample with fewer rows than variables.
Node null_space(const arma::vec& population, double rho) {
    const double kappa = boundary(0.0, population.max() / rho, [&](double shift) {
        return arma::mean(population / (population + shift)) > rho;
    });
    const double mass = 1.0 - rho;
    return {.eigenvalue = 0.0,
            .mass = mass,
            .density = 0.0,
            .true_variance = rho * kappa / mass,
            .true_coupling = (arma::mean(1.0 / population) / mass) - (1.0 / kappa)};
}

Nodes nodes_of(const arma::vec& ascending, double rho) {
    Nodes nodes;
    if (std::isinf(rho)) {
        for (const double x : ascending) {
            nodes.push_back({x, 1.0 / static_cast<double>(ascending.n_elem), 0.0, x, 1.0 / x});
        }
        return nodes;
    }
    if (rho < 1.0) {
        nodes.push_back(null_space(ascending, rho));
    }
    const Curve curve(ascending, rho);
    const auto add_edge = [&](double a) {
        // At rho = 1 the lower edge is zero, where the density diverges.
        if (std::abs(a) > 1e-9 * ascending.front()) {
            nodes.push_back(curve.node(a, 0.0));
            nodes.back().density = 0.0;
        }
    };
    for (const Band& band : curve.bands()) {
        add_edge(band.low);
        refine(curve, band, 0.0, pi / 2.0, panel(curve, band, 0.0, pi / 2.0), nodes);
        add_edge(band.high);
    }
    return nodes;
}

arma::vec column(const Nodes& nodes, double Node::* member) {
    arma::vec values(nodes.size());
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        values[k] = nodes[k].*member;
    }
    return values;
}

} // namespace

SampleLaw::SampleLaw(const arma::vec& population, double rho)
    : width_(static_cast<double>(population.n_elem)),
      mean_square_variance_(arma::mean(arma::square(population))),
      mean_square_coupling_(arma::mean(1.0 / arma::square(population))) {
    const Nodes nodes = nodes_of(arma::sort(population), rho);
    eigenvalues_ = column(nodes, &Node::eigenvalue);
    masses_ = column(nodes, &Node::mass);
    densities_ = column(nodes, &Node::density);
    true_variances_ = column(nodes, &Node::true_variance);
    true_couplings_ = column(nodes, &Node::true_coupling);
    if (!(std::abs(arma::accu(masses_) - 1.0) < 1e-4)) {
        throw Skipped(fmt::format("the theory cannot be solved for eigenvalues from {:.3g} to "
                                  "{:.3g}; add the transform standardize, or drop columns that "
                                  "nearly repeat others",
                                  population.min(), population.max()));
    }
}

Prediction SampleLaw::predict(const arma::vec& couplings) const {
    const auto mean = [this](const arma::vec& values) { return arma::dot(masses_, values); };
    const double train = mean(couplings % eigenvalues_);
    const double test = mean(couplings % true_variances_);
    const double normaliser = mean(arma::log(couplings)) - std::log(2.0 * pi);
    const arma::vec variances = 1.0 / couplings;
    const double covariance_error =
        mean_square_variance_ + mean(variances % (variances - (2.0 * true_variances_)));
    return {.train_energy = train,
            .test_energy = test,
            .train_log_likelihood = 0.5 * (normaliser - train),
            .test_log_likelihood = 0.5 * (normaliser - test),
            .coupling_error = floor() + mean(arma::square(couplings - true_couplings_)),
            .generation_error = std::sqrt(width_ * std::max(0.0, covariance_error))};
}

double SampleLaw::floor() const {
    return std::max(0.0, mean_square_coupling_ - arma::dot(masses_, arma::square(true_couplings_)));
}

arma::vec SampleLaw::quantiles(std::size_t count) const {
    const arma::vec levels = arma::cumsum(masses_) - (0.5 * masses_);
    arma::vec result(count);
    std::size_t upper = 0;
    for (std::size_t k = 0; k < count; ++k) {
        const double level = (static_cast<double>(k) + 0.5) / static_cast<double>(count);
        while (upper + 1 < levels.n_elem && levels[upper] < level) {
            ++upper;
        }
        if (upper == 0 || (eigenvalues_[0] == 0.0 && level < masses_[0])) {
            result[k] = eigenvalues_[0];
            continue;
        }
        const double share = (level - levels[upper - 1]) / (levels[upper] - levels[upper - 1]);
        result[k] = std::lerp(eigenvalues_[upper - 1], eigenvalues_[upper], std::min(share, 1.0));
    }
    return result;
}

} // namespace ebmlab::theory
