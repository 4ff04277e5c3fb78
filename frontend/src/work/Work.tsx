export default () => <h1>Work</h1>;
