#include <bits/stdc++.h>
using namespace std;
typedef long long ll;

// For each range of towns: how many can be reached from the first town, and the farthest of those.
const ll FAR = 4000000000000000000;

struct Maxima {
    int size = 1;
    vector<ll> best;
    explicit Maxima(const vector<ll> &values) {
        while (size < (int)values.size()) size *= 2;
        best.assign(2 * size, -1);
        for (int i = 0; i < (int)values.size(); i++) best[size + i] = values[i];
        for (int i = size - 1; i >= 1; i--) best[i] = max(best[2 * i], best[2 * i + 1]);
    }
    ll over(int from, int to) const {
        ll found = -1;
        for (from += size, to += size + 1; from < to; from /= 2, to /= 2) {
            if (from % 2 == 1) found = max(found, best[from++]);
            if (to % 2 == 1) found = max(found, best[--to]);
        }
        return found;
    }
};

int main() {
    int n, m, q;
    cin >> n >> m >> q;
    vector<vector<pair<int, int>>> roads(n);
    for (int i = 0; i < m; i++) {
        int from, to, length;
        cin >> from >> to >> length;
        roads[from - 1].push_back({to - 1, length});
    }
    vector<ll> distance(n, FAR);
    set<pair<ll, int>> open = {{0, 0}};
    distance[0] = 0;
    while (open.size() > 0) {
        auto [own, town] = *open.begin();
        open.erase(open.begin());
        for (auto [next, length] : roads[town]) {
            if (own + length >= distance[next]) continue;
            open.erase({distance[next], next});
            distance[next] = own + length;
            open.insert({distance[next], next});
        }
    }
    vector<int> reached(n + 1, 0);
    for (int i = 0; i < n; i++) {
        if (distance[i] == FAR) distance[i] = -1;
        reached[i + 1] = reached[i] + (distance[i] >= 0 ? 1 : 0);
    }
    Maxima maxima(distance);
    while (q-- > 0) {
        int from, to;
        cin >> from >> to;
        cout << reached[to] - reached[from - 1] << ' ' << maxima.over(from - 1, to - 1) << '\n';
    }
}
