// Adds in 32 bits. `judge verify` demands that some test catches it.

#include <cstdint>
#include <iostream>

int main() {
    int count;
    std::cin >> count;
    // Unsigned, because a signed overflow is undefined and might give the right sum.
    std::uint32_t sum = 0;
    for (std::int32_t number; count > 0 && std::cin >> number; count--) sum += number;
    std::cout << static_cast<std::int32_t>(sum) << '\n';
}
