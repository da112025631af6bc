import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An Othello bot in Outflank's jsonl protocol. Make value() cleverer.
 * One process plays every game, so load anything large once, before the loop in main().
 * System.out is only for replies; print anything else to System.err.
 */
public class Bot {
    /** Prefers a corner, and then the most flips. a1 is board.charAt(0), and h1 is board.charAt(7). */
    static int value(String board, char me, int column, int row) {
        int value = column % 7 == 0 && row % 7 == 0 ? 100 : 0;
        for (int dx = -1; dx <= 1; dx++) {
            for (int dy = -1; dy <= 1; dy++) {
                int x = column + dx, y = row + dy;
                for (int run = 0; x >= 0 && x < 8 && y >= 0 && y < 8 && board.charAt(8 * y + x) != '-'; run++) {
                    if (board.charAt(8 * y + x) == me) {
                        value += run;
                        break;
                    }
                    x += dx;
                    y += dy;
                }
            }
        }
        return value;
    }

    /** Returns a field of a turn without its quotes or brackets. A turn is flat, so it needs no JSON library. */
    static String field(String turn, String name) {
        Matcher found = Pattern.compile("\"" + name + "\":\\s*(\\[[^\\]]*|[^,}]*)").matcher(turn);
        return found.find() ? found.group(1).replaceAll("[\\[\"]", "").trim() : "";
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        while (in.hasNextLine()) {
            String turn = in.nextLine(); // it also has moves, time_ms, depth, nodes and seed
            String board = field(turn, "position");
            char me = board.charAt(65); // X is Black and O is White
            String best = null;
            int most = -1;
            for (String move : field(turn, "legal").split(",\\s*")) {
                int value = value(board, me, move.charAt(0) - 'a', move.charAt(1) - '1');
                if (value > most) {
                    best = move;
                    most = value;
                }
            }
            System.out.println("{\"id\": " + field(turn, "id") + ", \"move\": \"" + best + "\"}");
        }
    }
}
