import java.util.Scanner;

/**
 * An Othello bot in CodinGame's protocol. Make value() cleverer.
 * System.out is only for moves; print anything else to System.err.
 */
public class Bot {
    /** Prefers a corner, and then the most flips. a1 is board[0].charAt(0). */
    static int value(String[] board, char me, int column, int row) {
        int value = column % 7 == 0 && row % 7 == 0 ? 100 : 0;
        for (int dx = -1; dx <= 1; dx++) {
            for (int dy = -1; dy <= 1; dy++) {
                int x = column + dx, y = row + dy;
                for (int run = 0; x >= 0 && x < 8 && y >= 0 && y < 8 && board[y].charAt(x) != '.'; run++) {
                    if (board[y].charAt(x) == me) {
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

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        char me = in.next().charAt(0); // '0' for Black, '1' for White
        String[] board = new String[in.nextInt()];
        while (in.hasNext()) {
            for (int row = 0; row < board.length; row++) {
                board[row] = in.next();
            }
            String best = null;
            int most = -1;
            for (int moves = in.nextInt(); moves > 0; moves--) {
                String move = in.next();
                int value = value(board, me, move.charAt(0) - 'a', move.charAt(1) - '1');
                if (value > most) {
                    best = move;
                    most = value;
                }
            }
            System.out.println(best);
        }
    }
}
