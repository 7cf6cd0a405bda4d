package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gristmill.feed.bins.Serving;
import io.gristmill.tree.BeamSearch;
import io.gristmill.tree.TreeIndex;
import java.nio.file.Path;
import java.util.Arrays;

public class Server {
  public static void main(String[] args) throws Exception {
    Serving serving = Serving.load(Path.of(args[0], "bins.json"));
    int[] bins = new int[serving.columns()];
    serving.toBins("0,2.9".getBytes(UTF_8), bins);
    System.out.println(Arrays.toString(bins));

    BeamSearch search = new BeamSearch(TreeIndex.read(Path.of(args[0], "items.pb")), 10);
    var hits = search.top(3, (level, ids, scores) -> Arrays.fill(scores, 1));
    System.out.println(hits.stream().map(BeamSearch.Hit::item).sorted().toList());
  }
}
