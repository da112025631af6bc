import java.util.Scanner;

/** Plays the first legal move over JSON Lines, and makes far more garbage than it may have memory. */
public class Bot {
    static byte[] garbage;

    public static void main(String[] args) {
        for (Scanner in = new Scanner(System.in); in.hasNextLine();) {
            String turn = in.nextLine();
            for (int i = 0; i < 200; i++) garbage = new byte[100_000];
            int id = turn.indexOf("\"id\":"), legal = turn.indexOf("\"legal\":[") + 9;
            System.out.println("{" + turn.substring(id, turn.indexOf(',', id)) + ",\"move\":" + turn.substring(legal, legal + 4) + "}");
        }
    }
}
