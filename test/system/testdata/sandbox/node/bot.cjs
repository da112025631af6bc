// Plays the first legal move over JSON Lines.
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const turn = JSON.parse(line);
  console.log(JSON.stringify({ id: turn.id, move: turn.legal[0] }));
});
