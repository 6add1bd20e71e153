// Holds every input to the statement, byte for byte.

#include <cstdlib>
#include <iostream>
#include <string>

[[noreturn]] void reject(const std::string& reason) {
    std::cerr << reason << '\n';
    std::exit(1);
}

long long integer(const std::string& name, long long low, long long high) {
    std::string word;
    while (std::cin.peek() > ' ') word += static_cast<char>(std::cin.get());
    const long long value = std::strtoll(word.c_str(), nullptr, 10);
    // Printing it back refuses `+1`, `01`, `-0` and whatever overflowed.
    if (std::to_string(value) != word || value < low || value > high) {
        reject(name + " must be an integer from " + std::to_string(low) + " to " +
               std::to_string(high) + ", found \"" + word.substr(0, 20) + '"');
    }
    return value;
}

void expect(int character, const std::string& name) {
    if (std::cin.get() != character) reject("expected " + name);
}

int main() {
    std::ios::sync_with_stdio(false);
    const long long count = integer("n", 1, 100'000);
    expect('\n', "the end of the first line");
    for (long long index = 0; index < count; index++) {
        if (index > 0) expect(' ', "a space and another number");
        integer("a number", -1'000'000'000, 1'000'000'000);
    }
    expect('\n', "the end of the second line");
    expect(std::char_traits<char>::eof(), "the end of the input");
}
