// An Othello bot in Outflank's jsonl protocol. Make value() cleverer.
// One process plays every game, so load anything large once, before the loop in main().
// std::cout is only for replies; print anything else to std::cerr.
#include <iostream>
#include <string>

// Counts the discs that a move turns over. a1 is board[0], and h1 is board[7].
int flips(const std::string& board, char me, int column, int row) {
    int total = 0;
    for (int direction = 0; direction < 9; direction++) {
        int dx = direction % 3 - 1, dy = direction / 3 - 1;
        int x = column + dx, y = row + dy;
        for (int run = 0; x >= 0 && x < 8 && y >= 0 && y < 8 && board[8 * y + x] != '-'; run++) {
            if (board[8 * y + x] == me) {
                total += run;
                break;
            }
            x += dx;
            y += dy;
        }
    }
    return total;
}

// Prefers a corner, and then the most flips.
int value(const std::string& board, char me, int column, int row) {
    return (column % 7 == 0 && row % 7 == 0 ? 100 : 0) + flips(board, me, column, row);
}

// Returns a field of a turn without its quotes or brackets. A turn is flat, so it needs no JSON library.
std::string field(const std::string& turn, const std::string& name) {
    size_t start = turn.find("\"" + name + "\":") + name.size() + 3;
    size_t end = turn.find_first_of(turn[start] == '[' ? "]" : ",}", start);
    std::string text;
    for (char c : turn.substr(start, end - start)) {
        if (c != '"' && c != '[') text += c;
    }
    return text;
}

int main() {
    // A turn also has moves, time_ms, depth, nodes and seed.
    for (std::string turn; std::getline(std::cin, turn);) {
        std::string board = field(turn, "position"), legal = field(turn, "legal"), best;
        char me = board[65];  // X is Black and O is White
        int most = 0;
        for (size_t at = 0; at < legal.size(); at += 3) {  // legal is like d3,c4,f5
            int v = value(board, me, legal[at] - 'a', legal[at + 1] - '1');
            if (best.empty() || v > most) {
                best = legal.substr(at, 2);
                most = v;
            }
        }
        std::cout << "{\"id\": " << field(turn, "id") << ", \"move\": \"" << best << "\"}" << std::endl;
    }
}
