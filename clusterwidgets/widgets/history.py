"""Undo and redo."""

from clusterwidgets.widgets.state import State

MOST_STEPS = 100
# Each earlier scene keeps its table alive, so the oldest steps go once these hold this many cells.
MOST_CELLS = 30_000_000


class History:
    def __init__(self) -> None:
        self.past: list[State] = []
        self.future: list[State] = []
        self._in_gesture = False

    def record(self, old: State, new: State, settled: bool) -> None:
        """All the changes of one drag make one step; the selection makes none."""
        if (old.scene, old.cut, old.styles) != (new.scene, new.cut, new.styles):
            if not self._in_gesture:
                self.past = [*self.past, old][-MOST_STEPS:]
                while len(self.past) > 1 and self._cells() > MOST_CELLS:
                    self.past.pop(0)
            self.future, self._in_gesture = [], True
        self._in_gesture &= not settled

    def _cells(self) -> int:
        # A scene's heatmap alone is as large as half a million cells.
        return sum(scene.space.table.size + 500_000 for scene in {state.scene for state in self.past})

    def undo(self, current: State) -> State:
        return self._step(self.past, self.future, current)

    def redo(self, current: State) -> State:
        return self._step(self.future, self.past, current)

    @staticmethod
    def _step(source: list[State], target: list[State], current: State) -> State:
        if not source:
            return current
        target.append(current)
        return source.pop().seen_like(current)
