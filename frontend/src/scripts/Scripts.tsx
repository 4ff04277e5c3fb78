export default () => <h1>Scripts</h1>;
