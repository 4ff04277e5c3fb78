export default () => <h1>Projects</h1>;
