#include "common/gaussian/saved_precision.hpp"

#include <ebmlab/detail/memory_guard.hpp>

namespace ebmlab::gaussian {

void save_thin(const Modes& modes, Archive& archive) {
    const arma::mat& vectors = modes.basis->held();
    archive.put_matrix("eigenvectors", vectors);
    archive.put_vector("eigenvalues", modes.values.tail(vectors.n_cols));
    archive.put_number("other_eigenvalue", modes.values[0]);
}

std::optional<Modes> load_thin(const Archive& archive, std::size_t width) {
    if (!archive.has("eigenvectors")) {
        return std::nullopt;
    }
    const std::size_t rank = archive.vector("eigenvalues").n_elem;
    const arma::mat& vectors = archive.matrix("eigenvectors", width, rank);
    if (rank >= width || !arma::approx_equal(arma::mat(vectors.t() * vectors),
                                             arma::eye(rank, rank), "absdiff", 1e-9)) {
        throw std::domain_error("its eigenvectors are not orthonormal");
    }
    arma::vec values(width, arma::fill::value(archive.number("other_eigenvalue")));
    values.tail(rank) = archive.vector("eigenvalues", rank);
    return Modes{.basis = std::make_shared<const Basis>(vectors), .values = std::move(values)};
}

void save_sparse(const BlockDiagonal& precision, Archive& archive) {
    Archive::Words components(precision.size());
    Archive::Words firsts;
    Archive::Words seconds;
    std::vector<double> couplings;
    for (std::size_t index = 0; index < precision.blocks().size(); ++index) {
        const auto& [variables, entries] = precision.blocks()[index];
        for (std::size_t j = 0; j < variables.n_elem; ++j) {
            components[variables[j]] = index;
            for (std::size_t i = 0; i <= j; ++i) {
                if (entries.at(i, j) != 0.0) {
                    firsts.push_back(variables[i]);
                    seconds.push_back(variables[j]);
                    couplings.push_back(entries.at(i, j));
                }
            }
        }
    }
    archive.put("components", std::move(components));
    archive.put("entry_rows", std::move(firsts));
    archive.put("entry_columns", std::move(seconds));
    archive.put_vector("entries", couplings);
}

std::optional<std::vector<DiagonalBlock>> load_sparse(const Archive& archive, std::size_t width) {
    if (!archive.has("components")) {
        return std::nullopt;
    }
    const Archive::Words& components = archive.words("components");
    const Archive::Words& firsts = archive.words("entry_rows");
    const Archive::Words& seconds = archive.words("entry_columns");
    const arma::vec& couplings = archive.vector("entries", firsts.size());
    const auto require = [](bool holds) {
        if (!holds) {
            throw std::domain_error("its entries do not match its components");
        }
    };
    require(components.size() == width && seconds.size() == firsts.size() &&
            std::ranges::max(components) < width);
    std::vector<std::vector<arma::uword>> members(std::ranges::max(components) + 1);
    std::vector<std::size_t> places(width);
    for (std::size_t variable = 0; variable < width; ++variable) {
        places[variable] = members[components[variable]].size();
        members[components[variable]].push_back(variable);
    }
    std::vector<DiagonalBlock> blocks;
    for (const std::vector<arma::uword>& variables : members) {
        require(!variables.empty());
        detail::require_room_for_matrix(variables.size());
        blocks.push_back({.variables = arma::uvec(variables),
                          .entries = arma::zeros(variables.size(), variables.size())});
    }
    for (std::size_t k = 0; k < firsts.size(); ++k) {
        const std::size_t i = firsts[k];
        const std::size_t j = seconds[k];
        require(i < width && j < width && components[i] == components[j]);
        arma::mat& entries = blocks[components[i]].entries;
        entries.at(places[i], places[j]) = entries.at(places[j], places[i]) = couplings[k];
    }
    return blocks;
}

} // namespace ebmlab::gaussian
