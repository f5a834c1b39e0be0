package game;

import java.util.HashMap;
import java.util.Map;

class CachedLeaderboard implements Leaderboard {
    private final Leaderboard server = new RemoteLeaderboard();
    private final Map<String, Integer> ranks = new HashMap<>();

    @Override
    public int rankOf(String player) {
        if (!ranks.containsKey(player)) {
            ranks.put(player, server.rankOf(player));
        }
        return ranks.get(player);
    }

    @Override
    public void submit(String player, long score) {
        ranks.clear();
        server.submit(player, score);
    }
}
