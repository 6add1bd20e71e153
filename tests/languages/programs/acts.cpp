#include <iostream>
#include <string>
#include <vector>

static int depth(int n) {
    volatile int kept = 1;
    return n ? depth(n - 1) + kept : 0;
}

std::vector<std::string> held;

int main() {
    std::string act;
    int n;
    std::cin >> act >> n;
    if (act == "spin") for (volatile int on = 1; on;) {}
    if (act == "crash") held.at(n);
    if (act == "hog") held.assign(n, std::string(1 << 20, 'x'));
    if (act == "array") held.emplace_back(std::size_t(n) << 20, 'x');
    if (act == "deep") n = depth(n);
    std::cout << n << '\n';
}
