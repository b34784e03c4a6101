#include "registry/stamp_reader.hpp"

#include <ebmlab/stamp.hpp>

#include <cstring>
#include <elf.h>
#include <fmt/core.h>
#include <fstream>

namespace ebmlab::host {
namespace {

using detail::Stamp;

class BoundedFile {
public:
    explicit BoundedFile(const std::filesystem::path& path)
        : stream_(path, std::ios::binary | std::ios::ate),
          size_(stream_ ? static_cast<std::uint64_t>(stream_.tellg()) : 0) {}

    [[nodiscard]] bool holds(std::uint64_t offset, std::uint64_t length) const {
        return offset <= size_ && length <= size_ - offset;
    }

    template <class T> std::optional<T> read(std::uint64_t offset) {
        T value{};
        if (!holds(offset, sizeof(T)) || !stream_.seekg(static_cast<std::streamoff>(offset)) ||
            !stream_.read(reinterpret_cast<char*>(&value), sizeof(T))) {
            return std::nullopt;
        }
        return value;
    }

private:
    std::ifstream stream_;
    std::uint64_t size_;
};

std::string describe(const Stamp& stamp) {
    return fmt::format("SDK {}, Armadillo {}.{}, sizes {}/{}/{}/{}", stamp.sdk_abi,
                       stamp.armadillo_version / 1000, stamp.armadillo_version % 1000,
                       stamp.matrix_size, stamp.index_size, stamp.string_size, stamp.vector_size);
}

} // namespace

std::optional<std::string> reason_not_to_load(const std::filesystem::path& library) {
    constexpr auto cut_off = "it is cut off; build or copy it again";
    BoundedFile file(library);
    const auto header = file.read<Elf64_Ehdr>(0);
    if (!header || std::memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64) {
        return "it is not a readable 64-bit shared library";
    }
    for (std::uint64_t i = 0; i < header->e_phnum; ++i) {
        const auto segment = file.read<Elf64_Phdr>(header->e_phoff + (i * sizeof(Elf64_Phdr)));
        if (!segment || !file.holds(segment->p_offset, segment->p_filesz)) {
            return cut_off;
        }
    }
    const auto section_at = [&](std::uint64_t i) {
        return file.read<Elf64_Shdr>(header->e_shoff + (i * sizeof(Elf64_Shdr)));
    };
    const auto names = section_at(header->e_shstrndx);
    constexpr auto stamp_section = std::to_array(".ebmlab_stamp");
    for (std::uint64_t i = 0; i < header->e_shnum; ++i) {
        const auto section = section_at(i);
        if (!section || !names) {
            return cut_off;
        }
        using Name = std::remove_const_t<decltype(stamp_section)>;
        if (file.read<Name>(names->sh_offset + section->sh_name) != stamp_section) {
            continue;
        }
        const auto stamp = file.read<Stamp>(section->sh_offset);
        if (!stamp) {
            return cut_off;
        }
        if (*stamp != Stamp{}) {
            return fmt::format("it was built for {}, and this is {}; rebuild it", describe(*stamp),
                               describe(Stamp{}));
        }
        return std::nullopt;
    }
    return "it is no ebmlab plugin (it lacks EBMLAB_PLUGIN)";
}

} // namespace ebmlab::host
