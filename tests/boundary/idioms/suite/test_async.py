import asyncio
import inspect
import unittest
from unittest import mock

import world


def test_run():
    assert inspect.iscoroutinefunction(world.later)
    assert asyncio.run(world.later(1)) == 1


class TestInALoop(unittest.IsolatedAsyncioTestCase):
    async def test_gather(self):
        self.assertEqual(await asyncio.gather(world.later(1), world.later(2)), [1, 2])

    async def test_raises(self):
        with self.assertRaises(ValueError):
            await world.refuse()

    async def test_async_for(self):
        self.assertEqual([number async for number in world.ticks()], [0, 1])

    async def test_async_with(self):
        async with world.Line() as state:
            self.assertEqual(state, "open")

    async def test_own_coroutine(self):
        async def source():
            await asyncio.sleep(0.01)
            return 5

        self.assertEqual(await world.relay(source), 5)

    async def test_patched_coroutine(self):
        with mock.patch("world.later", return_value=7) as later:
            self.assertEqual(await world.relay(world.relay_later), 7)
        later.assert_awaited_once_with(1)
