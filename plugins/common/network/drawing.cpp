#include "common/network/drawing.hpp"

#include <complex>
#include <numeric>
#include <ranges>

namespace ebmlab::network {
namespace {

using Place = std::complex<double>;

/// Shortest paths, where a strong edge is short. Separate components lie a little further apart
/// than anything connected.
arma::mat path_lengths(const std::vector<Edge>& edges, std::size_t nodes) {
    arma::mat lengths(nodes, nodes, arma::fill::value(arma::datum::inf));
    lengths.diag().zeros();
    for (const Edge& edge : edges) {
        lengths(edge.first, edge.second) = lengths(edge.second, edge.first) =
            1.6 - (0.6 * std::abs(edge.strength / edges.front().strength));
    }
    for (std::size_t via = 0; via < nodes; ++via) {
        for (std::size_t i = 0; i < nodes; ++i) {
            for (std::size_t j = 0; j < nodes; ++j) {
                lengths(i, j) = std::min(lengths(i, j), lengths(i, via) + lengths(via, j));
            }
        }
    }
    double apart = 0.9 * std::sqrt(static_cast<double>(nodes));
    for (const double length : lengths) {
        apart = std::isfinite(length) ? std::max(apart, length) : apart;
    }
    return lengths.replace(arma::datum::inf, apart + 0.5);
}

/// Lowers the stress, the sum of (distance / length - 1)^2, one node at a time, and returns it.
double relax(std::vector<Place>& places, const arma::mat& lengths) {
    constexpr int passes = 100;
    double stress = 0.0;
    for (int pass = 0; pass < passes; ++pass) {
        stress = 0.0;
        for (std::size_t i = 0; i < places.size(); ++i) {
            Place sum;
            double weights = 0.0;
            for (std::size_t j = 0; j < places.size(); ++j) {
                if (j == i) {
                    continue;
                }
                const double length = lengths.at(j, i);
                const double distance = std::sqrt(std::norm(places[i] - places[j])) + 1e-9;
                const double weight = 1.0 / (length * length);
                sum += weight * (places[j] + (places[i] - places[j]) * (length / distance));
                weights += weight;
                stress += weight * (distance - length) * (distance - length);
            }
            places[i] = sum / weights;
        }
    }
    return stress;
}

/// The best of several starts, turned so that its long side is horizontal.
std::vector<Place> lay_out(const arma::mat& lengths) {
    constexpr std::size_t starts = 8;
    // The picture belongs to the network, not to the run, so its seed is fixed.
    Random random(0, 0);
    std::vector<Place> best;
    double least = arma::datum::inf;
    for (std::size_t start = 0; start < starts; ++start) {
        std::vector<Place> places(lengths.n_rows);
        for (Place& place : places) {
            place = {random.normal(), random.normal()};
        }
        if (const double stress = relax(places, lengths); stress < least) {
            least = stress;
            best = std::move(places);
        }
    }
    const Place centre =
        std::accumulate(best.begin(), best.end(), Place{}) / static_cast<double>(best.size());
    Place elongation;
    for (const Place& place : best) {
        elongation += (place - centre) * (place - centre);
    }
    for (Place& place : best) {
        place = (place - centre) * std::polar(1.0, -std::arg(elongation) / 2);
    }
    return best;
}

} // namespace

Panel network_panel(const std::vector<Edge>& edges, const std::vector<std::string>& names) {
    Series nodes{.style = Style::points, .color = -1, .weight = 1.5};
    std::map<std::size_t, std::size_t> node_of;
    std::vector<Edge> links = edges;
    for (Edge& link : links) {
        for (std::size_t* end : {&link.first, &link.second}) {
            const auto [node, is_new] = node_of.try_emplace(*end, node_of.size());
            if (is_new) {
                nodes.point_labels.push_back(names[*end]);
            }
            *end = node->second;
        }
    }
    const std::vector<Place> places = lay_out(path_lengths(links, node_of.size()));
    const arma::cx_vec coordinates(places);
    nodes.x = arma::real(coordinates);
    nodes.y = arma::imag(coordinates);

    constexpr int blue = 0;
    constexpr int red = 1;
    Panel panel{.x = {.hidden = true}, .y = {.hidden = true}};
    panel.series = {{.label = "positive link", .color = blue},
                    {.label = "negative link", .color = red}};
    for (const Edge& link : std::views::reverse(links)) {
        panel.series.push_back(
            {.x = {nodes.x[link.first], nodes.x[link.second]},
             .y = {nodes.y[link.first], nodes.y[link.second]},
             .color = link.strength > 0.0 ? blue : red,
             .weight = std::max(0.2, 3.5 * std::abs(link.strength / links.front().strength))});
    }
    panel.series.push_back(std::move(nodes));
    return panel;
}

} // namespace ebmlab::network
