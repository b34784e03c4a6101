#include <ebmlab/reader.hpp>

#include <sstream>

class MyPlugin final : public ebmlab::Reader {
public:
    static void describe(ebmlab::Spec<MyPlugin>& spec) {
        spec.summary(
            "Reads a signature, the numbers of rows and columns, then each column in turn.");
    }

    [[nodiscard]] Match recognise(std::string_view bytes) const override {
        return bytes.starts_with(signature) ? Match::certain : Match::no;
    }

    [[nodiscard]] ebmlab::Grid read(const std::string& file, std::string_view bytes,
                                    const ebmlab::ReadOptions& /*options*/,
                                    ebmlab::Context& context) const override {
        std::istringstream text(std::string(bytes.substr(signature.size())));
        long rows = 0;
        long columns = 0;
        if (!(text >> rows >> columns) || rows < 1 || columns < 1) {
            throw ebmlab::InputError(file +
                                     ": give the numbers of rows and columns after its first word");
        }
        context.require_memory(8.0 * static_cast<double>(rows) * static_cast<double>(columns),
                               file);
        ebmlab::Grid grid{.values = arma::mat(rows, columns)};
        for (double& value : grid.values) {
            text >> value;
        }
        if (std::string rest; !text || text >> rest) {
            throw ebmlab::InputError(fmt::format(
                "{}: it must hold just {} x {} numbers; use a whole copy", file, rows, columns));
        }
        return grid;
    }

private:
    static constexpr std::string_view signature = "%my_plugin";
};

EBMLAB_PLUGIN(MyPlugin, "my_plugin");
