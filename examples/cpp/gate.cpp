// Lists the collisions in the reports named on the command line, and exits as junit-collision-check does.
#include <fstream>
#include <iostream>

#include <junit_collision.hpp>

int main(int argc, char **argv) try {
    jcc::audit audit;
    for (int i = 1; i < argc; i++) {
        std::ifstream report(argv[i], std::ios::binary);
        audit.add(argv[i], report);
    }
    const jcc_summary summary = audit.finish();
    for (const jcc::group &group : audit.groups()) {
        std::cout << jcc::view(group.code) << ": " << jcc::view(group.name) << '\n';
        for (const jcc::occurrence &record : group.occurrences()) {
            std::cout << "  " << jcc::view(record.source) << ':' << record.line << '\n';
        }
    }
    for (const jcc_finding &diagnostic : audit.diagnostics()) {
        std::cout << jcc::view(diagnostic.source) << ": " << jcc::view(diagnostic.message) << '\n';
    }
    return static_cast<int>(summary.verdict);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return JCC_VERDICT_INVALID;
}
