// Plays the first legal move over JSON Lines.
#include <iostream>
#include <string>

int main() {
  for (std::string turn; std::getline(std::cin, turn);) {
    auto id = turn.find("\"id\":"), legal = turn.find("\"legal\":[") + 9;
    std::cout << "{" << turn.substr(id, turn.find(',', id) - id) << ",\"move\":" << turn.substr(legal, 4) << "}" << std::endl;
  }
}
