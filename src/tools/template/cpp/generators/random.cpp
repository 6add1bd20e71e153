// `random COUNT LARGEST SEED`: COUNT integers from -LARGEST to LARGEST.

#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string>

// SplitMix64. Unlike `std::uniform_int_distribution`, it draws the same with every compiler.
class Random {
public:
    explicit Random(const std::string& seed) {
        // FNV-1a.
        for (const unsigned char byte : seed) state = (state ^ byte) * 0x100000001b3;
    }

    // From `low` to `high` inclusive.
    long long between(long long low, long long high) {
        if (low > high) throw std::invalid_argument("cannot draw from an empty range");
        const std::uint64_t span = static_cast<std::uint64_t>(high) - low;
        std::uint64_t mask = 0;
        while (mask < span) mask = mask * 2 + 1;
        // Drawing again, unlike taking a remainder, favours no value.
        while (true) {
            const std::uint64_t offset = next_bits() & mask;
            if (offset <= span) return static_cast<long long>(low + offset);
        }
    }

private:
    std::uint64_t state = 0xcbf29ce484222325;

    std::uint64_t next_bits() {
        std::uint64_t bits = state += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }
};

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "usage: random COUNT LARGEST SEED\n";
        return 1;
    }
    const long long count = std::stoll(argv[1]), largest = std::stoll(argv[2]);
    // The zero after each argument tells `1 23` from `12 3`.
    std::string seed;
    for (int index = 1; index < argc; index++) seed += std::string(argv[index]) + '\0';
    Random random(seed);
    std::cout << count << '\n';
    for (long long index = 0; index < count; index++) {
        std::cout << random.between(-largest, largest) << (index + 1 < count ? ' ' : '\n');
    }
}
