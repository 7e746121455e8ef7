"""A scene's Lua scripts: what they see, their errors and their bounds."""
import unittest

from ps1_scenes import LUA_CONTRACT, SceneTest, actor


class Scripts(SceneTest):
    def scripted(self, text, **fields):
        return self.scene(actor(script=self.write("hero.lua", text)), **{"duration": 1, **fields})

    def test_the_contract_that_desktop_players_keep_too(self):
        self.assert_refused(self.scripted(LUA_CONTRACT.read_text(), duration=7), "contract kept")

    def test_a_wrong_name_lists_the_valid_ones(self):
        for text, message in [
            ('\nAnimator.Play(self, "Run")',
             'hero.lua:2: there is no clip "Run"; the valid ones are Idle, Walk, Wave'),
            ('Animator.Stop("zero")', 'there is no animator "zero"; the valid ones are hero'),
            ("Animator.play()", "there is no Animator.play; the valid ones are Play, CrossFade"),
            ("function Update(frame) assert(frame < 7, 'late') end", "frame 7: hero.lua:1: late"),
            ("if", "hero.lua:1:"), ("error({})", "hero.lua: an error without a message"),
        ]:
            with self.subTest(text):
                self.assert_refused(self.scripted(text), message)

    def test_only_the_safe_libraries_are_there(self):
        self.rows(self.scripted("""\ufeff\r
            assert(not (io or os or package or debug or require or load or loadfile or dofile))\r
            assert(string.format and table.sort and math.floor and coroutine.wrap and utf8.len)
            local order = {}
            for key in pairs({pear = 1, apple = 2, fig = 3, 4}) do order[#order + 1] = key end
            assert(table.concat(order, " ") == "1 apple fig pear")
            print("not in the JSON")"""))

    def test_instructions_and_memory_are_bounded(self):
        for text, message in [
            ("while not Animator.IsFinished(self) do end", "hero.lua:1: over 1000000 instructions"),
            ("while true do pcall(function() while true do end end) end", "instructions"),
            ("coroutine.wrap(function() while true do end end)()", "instructions"),
            ("local s = 'x' while true do s = s .. s end", "over 8 MiB of memory"),
            ("setmetatable({}, {__gc = print})", "__gc"),
        ]:
            with self.subTest(text):
                self.assert_refused(self.scripted(text), message)

    def test_recorded_calls_take_main_ram(self):
        def main_ram(calls, status=0):
            text = f"function Update() for i = 1, {calls} do Animator.Stop(self) end end"
            return self.rows(self.scripted(text, video="pal"), status)["main_ram"]

        frames, cue_size = 50, 16
        self.assertEqual(main_ram(2)["used"] - main_ram(0)["used"], 2 * frames * cue_size)
        self.assertEqual(main_ram(2500, status=1)["state"], "over")


if __name__ == "__main__":
    unittest.main()
