import { test } from 'node:test';
import { assertGives, INTERFACE, row } from './sample.js';

test("a string, an array, a lambda and an object each answer Object's method in their own way", async () => {
  await assertGives(
    {
      code: `let Own = $rt_classWithoutFields(), Plain = $rt_classWithoutFields(), A$lambda$_0_0 = $rt_classWithoutFields(),
        A$lambda$_0_0_run = ($this) => { return "ran"; },
        ofObject = ($this, p) => { return "object" + p; },
        ofString = ($this, p) => { return $this.$nativeString + p; },
        ofOwn = ($this, p) => { return "own" + p; };`,
      ofObject: '"$say", $rt_wrapFunction1(ofObject)',
      ofString: { methods: '"$say", $rt_wrapFunction1(ofString)' },
      rows: [
        row('Own', { methods: '"$say", $rt_wrapFunction1(ofOwn)' }),
        row('Plain'),
        row('A$lambda$_0_0', { methods: '"$run", $rt_wrapFunction0(A$lambda$_0_0_run)' }),
      ],
      main: `return [$rt_str(""), $rt_createByteArray(0), new A$lambda$_0_0(), new Plain(), new Own()]
        .map((it) => it.$say(1));`,
    },
    ['1', 'object1', 'object1', 'object1', 'own1'],
  );
});

test('a string has its interfaces', async () => {
  await assertGives(
    {
      code: 'let Text = $rt_classWithoutFields(0), Other = $rt_classWithoutFields(0);',
      ofString: { interfaces: 'Text' },
      rows: ['Text', 'Other'].map((id) => row(id, { modifiers: INTERFACE })),
      main: 'return [$rt_isInstance($rt_str(""), Text), $rt_isInstance($rt_str(""), Other), $rt_isInstance(null, Text)];',
    },
    [true, false, false],
  );
});
